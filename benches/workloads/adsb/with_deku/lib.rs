//! The fields of `conformance/deku/proofs/adsb/layout.rs`, for deku.

use deku::prelude::*;

#[derive(DekuRead)]
#[deku(endian = "big")]
struct Squitter {
    #[deku(bits = 5, assert_eq = "17")]
    _downlink_format: u8,
    #[deku(bits = 3)]
    capability: u8,
    #[deku(bytes = 3)]
    address: u32,
    message: Message,
    #[deku(bytes = 3)]
    parity: u32,
}

#[derive(DekuRead)]
#[deku(ctx = "_: deku::ctx::Endian", endian = "big", id_type = "u8", bits = 5)]
enum Message {
    #[deku(id_pat = "1..=4")]
    Identification {
        type_code: u8,
        #[deku(bits = 3)]
        category: u8,
        #[deku(bits = 6)]
        callsign: [u8; 8],
    },
    #[deku(id_pat = "9..=18")]
    AirbornePosition { type_code: u8, position: Position },
    #[deku(id = 19)]
    AirborneVelocity(Velocity),
    #[deku(id_pat = "_")]
    Other(u8, #[deku(bits = 51)] u64),
}

#[derive(DekuRead)]
#[deku(ctx = "_: deku::ctx::Endian", endian = "big")]
struct Position {
    #[deku(bits = 2)]
    surveillance_status: u8,
    #[deku(bits = 1)]
    single_antenna: bool,
    #[deku(bits = 12)]
    altitude: u16,
    #[deku(bits = 1)]
    is_utc: bool,
    #[deku(bits = 1)]
    is_odd: bool,
    #[deku(bits = 17)]
    latitude: u32,
    #[deku(bits = 17)]
    longitude: u32,
}

#[derive(DekuRead)]
#[deku(ctx = "_: deku::ctx::Endian", endian = "big")]
struct Velocity {
    #[deku(bits = 3, assert = "matches!(*subtype, 1..=4)")]
    subtype: u8,
    #[deku(bits = 1)]
    intent_change: bool,
    #[deku(bits = 1)]
    ifr_capable: bool,
    #[deku(bits = 3)]
    accuracy: u8,
    speed: [Component; 2],
    #[deku(bits = 1)]
    is_barometric: bool,
    #[deku(bits = 1)]
    is_down: bool,
    #[deku(bits = 9)]
    vertical_rate: u16,
    #[deku(pad_bits_before = "2", bits = 1)]
    gnss_is_below: bool,
    #[deku(bits = 7)]
    gnss_difference: u8,
}

#[derive(DekuRead)]
#[deku(ctx = "_: deku::ctx::Endian", endian = "big")]
struct Component {
    #[deku(bits = 1)]
    flag: bool,
    #[deku(bits = 10)]
    value: u16,
}

macro_rules! sum {
    ($($term:expr),+) => { 0 $(+ u64::from($term))+ };
}

/// The sum of the frame's fields, and its parity for the caller to check.
pub fn read(bytes: &[u8]) -> (u64, u32) {
    let Squitter { capability, address, message, parity, .. } = bytes.try_into().unwrap();
    let message = match message {
        Message::Identification { type_code, category, callsign } => {
            sum!(type_code, category, u64::from_le_bytes(callsign))
        }
        Message::AirbornePosition { type_code, position: it } => {
            sum!(type_code, it.surveillance_status, it.single_antenna, it.altitude, it.is_utc, it.is_odd)
                + sum!(it.latitude, it.longitude)
        }
        Message::AirborneVelocity(it) => {
            let [first, second] = it.speed.map(|part| sum!(part.flag, part.value));
            sum!(it.subtype, it.intent_change, it.ifr_capable, it.accuracy, first, second)
                + sum!(it.is_barometric, it.is_down, it.vertical_rate, it.gnss_is_below, it.gnss_difference)
        }
        Message::Other(type_code, bits) => sum!(type_code, bits),
    };
    (sum!(capability, address, message), parity)
}
