//! A track report of 128 bits, in nested `bits` types that start and end within bytes.

use std::hint::black_box;

use fastrand::Rng;
use protoenc::{WireDecode, WireEncode};
use protoenc_benches::{Contest, Decoders, Encoders, Entry, Plan};

use super::data::{self, ROWS};
use super::outputs::to_warm;

pub const PLANS: &[Plan] = &[("encode/bit_fields", encode), ("decode/bit_fields", decode)];

const TITLE: &str = "nested bit fields, 13 in 16 bytes";

const BY_HAND: Entry = Entry::baseline("shifts and masks by hand").floor(1.0 / 1.1);

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big)]
struct Track {
    #[wire(repr = u3)]
    version: u8,
    #[wire(repr = u18)]
    id: u32,
    position: Position,
    velocity: Velocity,
    #[wire(repr = u9)]
    heading: u16,
    #[wire(repr = u6)]
    second: u8,
    #[wire(repr = u4)]
    quality: u8,
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits)]
struct Position {
    #[wire(repr = i27)]
    latitude: i32,
    #[wire(repr = i28)]
    longitude: i32,
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits)]
struct Velocity {
    east: Component,
    north: Component,
    up: Component,
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits)]
struct Component {
    #[wire(repr = u1)]
    is_negative: bool,
    #[wire(repr = u10)]
    speed: u16,
}

fn tracks() -> impl Iterator<Item = Track> {
    let mut rng = data::rng();
    let component = |rng: &mut Rng| Component { is_negative: rng.bool(), speed: rng.u16(..1 << 10) };
    (0..ROWS).map(move |_| Track {
        version: rng.u8(..1 << 3),
        id: rng.u32(..1 << 18),
        position: Position { latitude: rng.i32(..) >> 5, longitude: rng.i32(..) >> 4 },
        velocity: Velocity { east: component(&mut rng), north: component(&mut rng), up: component(&mut rng) },
        heading: rng.u16(..360),
        second: rng.u8(..60),
        quality: rng.u8(..1 << 4),
    })
}

fn encode() -> Contest {
    Encoders::new(TITLE).with(Entry::PROTOENC, tracks(), to_warm).with(BY_HAND, tracks(), write_by_hand).finish()
}

/// Each decoder stores the whole track. A sum of its fields would cost as much as finding them.
fn decode() -> Contest {
    for track in tracks() {
        let bytes = track.encode_to_vec().unwrap();
        assert_eq!([&read_with_protoenc(&bytes), &read_by_hand(&bytes)], [&track; 2]);
    }
    Decoders::new(TITLE, tracks(), write_by_hand)
        .with(Entry::PROTOENC, |bytes| black_box(&read_with_protoenc(bytes)).id.into())
        .with(BY_HAND, |bytes| black_box(&read_by_hand(bytes)).id.into())
        .finish()
}

#[inline(never)]
fn write_by_hand(track: &Track, out: &mut Vec<u8>) {
    let Track { version, id, position: Position { latitude, longitude }, heading, second, quality, .. } = *track;
    let Velocity { east, north, up } = &track.velocity;
    assert!(version < 1 << 3 && id < 1 << 18 && heading < 1 << 9 && second < 1 << 6 && quality < 1 << 4);
    assert!((-1 << 26..1 << 26).contains(&latitude) && (-1 << 27..1 << 27).contains(&longitude));
    assert!((east.speed | north.speed | up.speed) < 1 << 10);

    let component = |component: &Component| u64::from(component.is_negative) << 10 | u64::from(component.speed);
    let (latitude, longitude) = (latitude as u64 & 0x7ff_ffff, longitude as u64 & 0xfff_ffff);
    let high = u64::from(version) << 61 | u64::from(id) << 43 | latitude << 16 | longitude >> 12;
    let velocity = component(east) << 22 | component(north) << 11 | component(up);
    let low = longitude << 52 | velocity << 19 | u64::from(heading) << 10 | u64::from(second) << 4 | u64::from(quality);
    out.extend_from_slice([high.to_be_bytes(), low.to_be_bytes()].as_flattened());
}

#[inline(never)]
fn read_with_protoenc(bytes: &[u8]) -> Track {
    Track::decode_exact(bytes).unwrap()
}

#[inline(never)]
fn read_by_hand(bytes: &[u8]) -> Track {
    let bits = u128::from_be_bytes(bytes.try_into().unwrap());
    let (high, low) = ((bits >> 64) as u64, bits as u64);
    let component = |bits: u64| Component { is_negative: bits & 0x400 != 0, speed: bits as u16 & 0x3ff };
    Track {
        version: (high >> 61) as u8,
        id: (high >> 43) as u32 & 0x3_ffff,
        position: Position { latitude: (high >> 11) as i32 >> 5, longitude: (bits >> 48) as i32 >> 4 },
        velocity: Velocity { east: component(low >> 41), north: component(low >> 30), up: component(low >> 19) },
        heading: (low >> 10) as u16 & 0x1ff,
        second: (low >> 4) as u8 & 0x3f,
        quality: low as u8 & 0xf,
    }
}
