//! Nested messages of varints, in Protocol Buffers' format: a batch of 1 to 4 series, each of 1 to 16 samples.

use prost::Message;
use protoenc::{WireDecode, WireEncode};
use protoenc_benches::{Contest, Decoders, Encoders, Entry, Fresh, Plan, Scratch};
use quick_protobuf::{BytesReader, MessageRead};

use super::data::{self, ROWS, sum};
use super::outputs::{to_new, to_slice, to_warm};

pub const PLANS: &[Plan] = &[
    ("encode/varints", encode),
    ("encode/varints_slice", encode_to_slice),
    ("encode/varints_new", encode_to_new),
    ("decode/varints", decode),
];

const TITLE: &str = "nested messages of varints";
const PROST: Entry = Entry::peer("prost");

// Every library works on these types. The fields are `required`, so that prost too writes a zero.
#[derive(WireEncode, WireDecode, Message)]
struct Batch {
    #[wire(magic = b"\x08", repr = leb128)]
    #[prost(uint64, required, tag = "1")]
    id: u64,
    #[wire(rest, each(magic = b"\x12", len = leb128))]
    #[prost(message, repeated, tag = "2")]
    series: Vec<Series>,
}

#[derive(WireEncode, WireDecode, Message)]
struct Series {
    #[wire(magic = b"\x08", repr = leb128)]
    #[prost(uint32, required, tag = "1")]
    id: u32,
    #[wire(rest, each(magic = b"\x12", len = leb128))]
    #[prost(message, repeated, tag = "2")]
    samples: Vec<Sample>,
}

#[derive(WireEncode, WireDecode, Message)]
struct Sample {
    #[wire(magic = b"\x08", repr = leb128)]
    #[prost(uint64, required, tag = "1")]
    timestamp: u64,
    #[wire(magic = b"\x10", repr = zigzag)]
    #[prost(sint64, required, tag = "2")]
    value: i64,
    #[wire(magic = b"\x18", repr = leb128)]
    #[prost(uint32, required, tag = "3")]
    sensor: u32,
}

/// Timestamps are in milliseconds. Values have up to nine digits, and ids up to six.
fn batches() -> impl Iterator<Item = Batch> {
    let sample = |rng: &mut fastrand::Rng| Sample {
        timestamp: 1_700_000_000_000 + rng.u64(..100_000_000_000),
        value: data::number(rng, 9) * if rng.bool() { 1 } else { -1 },
        sensor: data::number(rng, 6) as u32,
    };
    let series = move |rng: &mut fastrand::Rng| Series {
        id: data::number(rng, 6) as u32,
        samples: (0..rng.usize(1..=16)).map(|_| sample(rng)).collect(),
    };
    let mut rng = data::rng();
    (0..ROWS).map(move |_| Batch { id: rng.u64(..), series: (0..rng.usize(1..=4)).map(|_| series(&mut rng)).collect() })
}

fn encode() -> Contest {
    Encoders::new(TITLE)
        .with(Entry::PROTOENC, batches(), to_warm)
        .with(PROST.floor(3.2), batches(), with_prost)
        .finish()
}

fn encode_to_slice() -> Contest {
    Encoders::new("nested varints, into a slice")
        .with(Entry::PROTOENC, batches(), to_slice)
        .with(PROST, batches(), slice_with_prost)
        .finish()
}

fn encode_to_new() -> Contest {
    Encoders::new("nested varints, into a new `Vec`")
        .with(Entry::PROTOENC, batches(), to_new)
        .with(PROST, batches(), new_with_prost)
        .finish()
}

/// `encode` would size the whole message first, to see that it fits. A `Vec` has no need of that.
#[inline(never)]
fn with_prost(batch: &Batch, out: &mut Vec<u8>) {
    batch.encode_raw(out);
}

#[inline(never)]
fn slice_with_prost(batch: &Batch, out: &mut Scratch) {
    let (room, mut rest) = (out.space.len(), &mut *out.space);
    Message::encode(batch, &mut rest).unwrap();
    out.len = room - rest.len();
}

#[inline(never)]
fn new_with_prost(batch: &Batch, out: &mut Fresh<Vec<u8>>) {
    out.0 = Message::encode_to_vec(batch);
}

fn decode() -> Contest {
    Decoders::new(TITLE, batches(), with_prost)
        .with(Entry::PROTOENC, read)
        .with(PROST, read_with_prost)
        .with(Entry::peer("quick-protobuf"), read_with_quick_protobuf)
        .finish()
}

#[inline(always)]
fn weigh(batch: Batch) -> u64 {
    batch.series.iter().fold(batch.id, |total, series| {
        let add = |total, sample: &Sample| sum!(total, sample.timestamp, sample.value, sample.sensor);
        series.samples.iter().fold(sum!(total, series.id), add)
    })
}

#[inline(never)]
fn read(bytes: &[u8]) -> u64 {
    weigh(Batch::decode_exact(bytes).unwrap())
}

#[inline(never)]
fn read_with_prost(bytes: &[u8]) -> u64 {
    weigh(Message::decode(bytes).unwrap())
}

#[inline(never)]
fn read_with_quick_protobuf(bytes: &[u8]) -> u64 {
    weigh(Batch::from_reader(&mut BytesReader::from_bytes(bytes), bytes).unwrap())
}

/// The loop over tags that quick-protobuf needs for each message.
macro_rules! readers {
    (|$own:ident, $reader:ident, $bytes:ident| $($type:ident { $($tag:literal => $read:expr),+ })+) => {$(
        impl MessageRead<'_> for $type {
            #[inline]
            fn from_reader($reader: &mut BytesReader, $bytes: &[u8]) -> quick_protobuf::Result<Self> {
                let mut $own = Self::default();
                while !$reader.is_eof() {
                    match $reader.next_tag($bytes)? {
                        $($tag => $read,)+
                        tag => $reader.read_unknown($bytes, tag)?,
                    }
                }
                Ok($own)
            }
        }
    )+};
}

readers! {
    |own, reader, bytes|
    Batch { 0x08 => own.id = reader.read_uint64(bytes)?, 0x12 => own.series.push(reader.read_message(bytes)?) }
    Series { 0x08 => own.id = reader.read_uint32(bytes)?, 0x12 => own.samples.push(reader.read_message(bytes)?) }
    Sample {
        0x08 => own.timestamp = reader.read_uint64(bytes)?,
        0x10 => own.value = reader.read_sint64(bytes)?,
        0x18 => own.sensor = reader.read_uint32(bytes)?
    }
}
