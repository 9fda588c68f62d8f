//! ADS-B frames of 14 bytes: positions, velocities and identifications in random order. Both decoders check the parity
//! with the same code.

#[path = "../../../conformance/deku/proofs/adsb/layout.rs"]
mod layout;

use layout::{Component, Crc24, Message, Speed, Squitter, VerticalRate};
use protoenc::{Checksum, WireDecode};
use protoenc_benches::{Contest, Decoders, Entry, Plan};

use super::data::{self, ROWS, sum};

pub const PLANS: &[Plan] = &[("decode/adsb", decode)];

#[inline(always)]
fn parity(bytes: &[u8]) -> u32 {
    let mut crc = <Crc24 as Checksum>::new(());
    Checksum::<()>::update(&mut crc, &bytes[..11]);
    Checksum::<()>::finish(crc)
}

fn decode() -> Contest {
    let mut rng = data::rng();
    let write = |_: &usize, out: &mut Vec<u8>| {
        // An aircraft sends ten positions and ten velocities for each identification.
        let type_and_subtype = match rng.u8(..21) {
            0 => rng.u8(1 << 3..5 << 3),
            1..=10 => rng.u8(9 << 3..19 << 3),
            _ => 19 << 3 | rng.u8(1..=4),
        };
        out.extend([17 << 3 | rng.u8(..8), rng.u8(..), rng.u8(..), rng.u8(..), type_and_subtype]);
        out.extend((0..6).map(|_| rng.u8(..)));
        out.extend(&parity(out).to_be_bytes()[1..]);
    };
    Decoders::new("ADS-B, with CRC-24", 0..ROWS, write)
        .with(Entry::PROTOENC, with_protoenc)
        .with(Entry::peer("deku 0.19").floor(10.0), with_deku)
        .finish()
}

#[inline(never)]
fn with_protoenc(bytes: &[u8]) -> u64 {
    let Squitter { capability, address, message, .. } = Squitter::decode_exact(bytes).unwrap();
    let message = match message {
        Message::Identification { type_code, category, callsign } => {
            sum!(type_code, category, u64::from_le_bytes(callsign))
        }
        Message::AirbornePosition { type_code, position: it } => {
            sum!(type_code, it.surveillance_status, it.single_antenna, it.altitude.unwrap_or(0), it.is_utc, it.is_odd)
                + sum!(it.latitude, it.longitude)
        }
        Message::AirborneVelocity(it) => {
            let (Speed::Ground { subtype, east_west: first, north_south: second }
            | Speed::Air { subtype, heading: first, airspeed: second }) = it.speed;
            let [first, second] = [first, second].map(|Component { flag, value }| sum!(flag, value));
            let VerticalRate { is_barometric, is_down, value } = it.vertical_rate;
            sum!(subtype, it.intent_change, it.ifr_capable, it.accuracy, first, second)
                + sum!(is_barometric, is_down, value, it.gnss_is_below, it.gnss_difference)
        }
        Message::Other(type_code, bits) => sum!(type_code, bits),
    };
    sum!(capability, address, message)
}

#[inline(never)]
fn with_deku(bytes: &[u8]) -> u64 {
    let (sum, stored) = adsb_with_deku::read(bytes);
    assert_eq!(stored, parity(bytes));
    sum
}
