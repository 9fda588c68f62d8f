//! A header of 16 big-endian fields of mixed widths, 56 bytes in all.

use binrw::BinWrite;
use binrw::io::NoSeek;
use bytes::{BufMut, BytesMut};
use deku::{DekuWrite, DekuWriter};
use protoenc::WireEncode;
use protoenc_benches::{Contest, Encoders, Entry};

use super::data::{self, ROWS};
use super::unchecked::append;

/// Lists the fields once, for the type and for the code that has to spell them all out.
macro_rules! header {
    ($($field:ident: $type:ident => $put:ident),+ $(,)?) => {
        #[derive(WireEncode, BinWrite, DekuWrite)]
        #[wire(big)]
        #[bw(big)]
        #[deku(endian = "big")]
        struct Header {
            $($field: $type),+
        }

        fn headers() -> Vec<Header> {
            let mut rng = data::rng();
            (0..ROWS).map(|_| Header { $($field: rng.$type(..)),+ }).collect()
        }

        #[inline(never)]
        fn unchecked(header: &Header, out: &mut Vec<u8>) {
            // SAFETY: each field is counted and written once.
            unsafe {
                append(out, 0 $(+ size_of::<$type>())+, |at| {
                    $(at.put(header.$field.to_be_bytes());)+
                    true
                });
            }
        }

        #[inline(never)]
        fn with_bytes_mut(header: &Header, out: &mut BytesMut) {
            $(out.$put(header.$field);)+
        }
    };
}

header! {
    version: u8 => put_u8,
    kind: u8 => put_u8,
    flags: u16 => put_u16,
    length: u32 => put_u32,
    session: u64 => put_u64,
    sequence: u32 => put_u32,
    acknowledged: u32 => put_u32,
    source: u16 => put_u16,
    destination: u16 => put_u16,
    timestamp: u64 => put_u64,
    window: u16 => put_u16,
    priority: u8 => put_u8,
    hops: u8 => put_u8,
    stream: u32 => put_u32,
    offset: u64 => put_u64,
    checksum: u32 => put_u32,
}

pub fn encode() -> Contest {
    Encoders::new("fixed header, 16 fields")
        .with(Entry::PROTOENC, headers(), with_protoenc)
        .with(Entry::UNCHECKED, headers(), unchecked)
        .with(Entry::peer("`BytesMut` by field").floor(2.0), headers(), with_bytes_mut)
        .with(Entry::peer("binrw").floor(2.0), headers(), with_binrw)
        .with(Entry::peer("deku"), headers(), with_deku)
        .finish()
}

#[inline(never)]
fn with_protoenc(header: &Header, out: &mut Vec<u8>) {
    header.encode(out).unwrap();
}

#[inline(never)]
fn with_binrw(header: &Header, out: &mut Vec<u8>) {
    header.write(&mut NoSeek::new(out)).unwrap();
}

#[inline(never)]
fn with_deku(header: &Header, out: &mut Vec<u8>) {
    header.to_writer(&mut deku::writer::Writer::new(NoSeek::new(out)), ()).unwrap();
}
