//! A count, then 4,096 big-endian `u32`.

use std::hint::black_box;
use std::io::Cursor;

use binrw::io::NoSeek;
use binrw::{BinRead, BinWrite};
use byteorder::{BigEndian, ByteOrder};
use bytes::{BufMut, BytesMut};
use protoenc::{WireDecode, WireEncode};
use protoenc_benches::{Contest, Decoders, Encoders, Entry, Scratch};
use speedy::{Readable, Writable};

use super::data;
use super::unchecked::append;

const TITLE: &str = "4,096 big-endian `u32`";

#[binrw::binrw]
#[brw(big)]
struct BinrwNumbers {
    #[br(temp)]
    #[bw(try_calc = u32::try_from(values.len()))]
    count: u32,
    #[br(count = count)]
    values: Vec<u32>,
}

/// In big-endian mode, speedy's own format happens to be these very bytes.
#[derive(WireEncode, WireDecode, Readable, Writable)]
#[wire(big)]
struct Numbers(#[wire(count = u32)] Vec<u32>);

fn numbers() -> [Numbers; 1] {
    let mut rng = data::rng();
    [Numbers((0..4096).map(|_| rng.u32(..)).collect())]
}

pub fn encode() -> Contest {
    Encoders::new(TITLE)
        .with(Entry::PROTOENC, numbers(), encode_with_protoenc)
        .with(Entry::UNCHECKED, numbers(), encode_unchecked)
        .with(Entry::peer("byteorder"), numbers(), encode_with_byteorder)
        .with(Entry::peer("speedy"), numbers(), encode_with_speedy)
        .with(Entry::peer("`BytesMut` by field"), numbers(), encode_with_bytes_mut)
        .with(Entry::peer("binrw"), numbers().map(|Numbers(values)| BinrwNumbers { values }), encode_with_binrw)
        .finish()
}

#[inline(never)]
fn encode_with_protoenc(numbers: &Numbers, out: &mut Vec<u8>) {
    numbers.encode(out).unwrap();
}

#[inline(never)]
fn encode_unchecked(Numbers(values): &Numbers, out: &mut Vec<u8>) {
    #[inline(always)]
    fn portable(values: &[u32], out: &mut Vec<u8>) {
        let count = u32::try_from(values.len()).unwrap();
        // SAFETY: the count and each value take four bytes.
        unsafe {
            append(out, 4 + 4 * values.len(), |at| {
                at.put(count.to_be_bytes());
                let (first, others) = values.split_at((at.misalignment(32) / 4).min(values.len()));
                first.iter().for_each(|value| at.put(value.to_be_bytes()));
                others.iter().for_each(|value| at.put(value.to_be_bytes()));
                true
            });
        }
    }

    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn avx2(values: &[u32], out: &mut Vec<u8>) {
            portable(values, out);
        }
        // SAFETY: the processor has AVX2.
        return unsafe { avx2(values, out) };
    }
    portable(values, out);
}

#[inline(never)]
fn encode_with_byteorder(Numbers(values): &Numbers, out: &mut Scratch) {
    out.len = 4 + 4 * values.len();
    BigEndian::write_u32(&mut out.space, values.len() as u32);
    BigEndian::write_u32_into(values, &mut out.space[4..out.len]);
}

#[inline(never)]
fn encode_with_speedy(numbers: &Numbers, out: &mut Scratch) {
    numbers.write_to_buffer_with_ctx(speedy::BigEndian {}, &mut out.space).unwrap();
    out.len = 4 + 4 * numbers.0.len();
}

#[inline(never)]
fn encode_with_bytes_mut(Numbers(values): &Numbers, out: &mut BytesMut) {
    out.put_u32(values.len() as u32);
    values.iter().for_each(|&value| out.put_u32(value));
}

#[inline(never)]
fn encode_with_binrw(numbers: &BinrwNumbers, out: &mut Vec<u8>) {
    numbers.write(&mut NoSeek::new(out)).unwrap();
}

pub fn decode() -> Contest {
    Decoders::new(format!("{TITLE} into a `Vec`"), numbers(), encode_with_byteorder)
        .with(Entry::PROTOENC, decode_with_protoenc)
        .with(Entry::peer("byteorder"), decode_with_byteorder)
        .with(Entry::peer("speedy"), decode_with_speedy)
        .with(Entry::peer("binrw"), decode_with_binrw)
        .finish()
}

/// Summing every element would take as long as decoding it.
fn sample(values: &[u32]) -> u64 {
    black_box(values).iter().step_by(273).map(|&value| u64::from(value)).sum::<u64>() + values.len() as u64
}

#[inline(never)]
fn decode_with_protoenc(frame: &[u8]) -> u64 {
    sample(&Numbers::decode_exact(frame).unwrap().0)
}

#[inline(never)]
fn decode_with_byteorder(frame: &[u8]) -> u64 {
    let mut values = vec![0; BigEndian::read_u32(frame) as usize];
    BigEndian::read_u32_into(&frame[4..], &mut values);
    sample(&values)
}

#[inline(never)]
fn decode_with_speedy(frame: &[u8]) -> u64 {
    sample(&Numbers::read_from_buffer_with_ctx(speedy::BigEndian {}, frame).unwrap().0)
}

#[inline(never)]
fn decode_with_binrw(frame: &[u8]) -> u64 {
    sample(&BinrwNumbers::read(&mut Cursor::new(frame)).unwrap().values)
}
