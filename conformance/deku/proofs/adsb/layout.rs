//! An ADS-B extended squitter: a Mode S frame of downlink format 17. The benchmarks measure this layout too.

use protoenc::{Checksum, Computed, WireDecode, WireEncode};

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big)]
pub struct Squitter {
    #[wire(value = 17, repr = u5)]
    pub downlink_format: Computed,
    #[wire(repr = u3)]
    pub capability: u8,
    #[wire(repr = u24)]
    pub address: u32,
    pub message: Message,
    #[wire(checksum = Crc24, over = ..parity, repr = u24)]
    pub parity: Computed,
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits, tag_type = u5)]
pub enum Message {
    #[wire(tags = 1..=4)]
    Identification {
        type_code: u8,
        #[wire(repr = u3)]
        category: u8,
        #[wire(each(repr = u6))]
        callsign: [u8; 8],
    },
    #[wire(tags = 9..=18)]
    AirbornePosition { type_code: u8, position: Position },
    #[wire(tag = 19)]
    AirborneVelocity(Velocity),
    #[wire(other)]
    Other(u8, #[wire(repr = u51)] u64),
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits)]
pub struct Position {
    #[wire(repr = u2)]
    pub surveillance_status: u8,
    #[wire(repr = u1)]
    pub single_antenna: bool,
    #[wire(repr = u12, null = 0)]
    pub altitude: Option<u16>,
    #[wire(repr = u1)]
    pub is_utc: bool,
    #[wire(repr = u1)]
    pub is_odd: bool,
    #[wire(repr = u17)]
    pub latitude: u32,
    #[wire(repr = u17)]
    pub longitude: u32,
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits)]
pub struct Velocity {
    #[wire(tag_of = speed, repr = u3)]
    pub subtype: Computed,
    #[wire(repr = u1)]
    pub intent_change: bool,
    #[wire(repr = u1)]
    pub ifr_capable: bool,
    #[wire(repr = u3)]
    pub accuracy: u8,
    pub speed: Speed,
    pub vertical_rate: VerticalRate,
    #[wire(pad = u2, repr = u1)]
    pub gnss_is_below: bool,
    #[wire(repr = u7)]
    pub gnss_difference: u8,
}

/// The even subtypes are supersonic, and count in fours of knots.
#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits)]
pub enum Speed {
    /// The flags mean westwards and southwards.
    #[wire(tags = 1 | 2)]
    Ground { subtype: u8, east_west: Component, north_south: Component },
    /// The flags mean that the heading is known, and that the airspeed is true rather than indicated.
    #[wire(tags = 3 | 4)]
    Air { subtype: u8, heading: Component, airspeed: Component },
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits)]
pub struct Component {
    #[wire(repr = u1)]
    pub flag: bool,
    #[wire(repr = u10)]
    pub value: u16,
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits)]
pub struct VerticalRate {
    #[wire(repr = u1)]
    pub is_barometric: bool,
    #[wire(repr = u1)]
    pub is_down: bool,
    #[wire(repr = u9)]
    pub value: u16,
}

/// The parity of Mode S, kept in the top 24 bits.
pub struct Crc24(u32);

const GENERATOR: u32 = 0xff_f409 << 8;

static REMAINDERS: [u32; 256] = {
    let (mut table, mut step) = ([0; 256], 0);
    while step < 256 * 8 {
        let byte = step / 8;
        let remainder = if step % 8 == 0 { (byte as u32) << 24 } else { table[byte] };
        table[byte] = (remainder << 1) ^ ((remainder >> 31) * GENERATOR);
        step += 1;
    }
    table
};

impl<C> Checksum<C> for Crc24 {
    type Value = u32;

    fn new(_: C) -> Self {
        Self(0)
    }

    fn update(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |sum, byte| (sum << 8) ^ REMAINDERS[usize::from((sum >> 24) as u8 ^ byte)]);
    }

    fn finish(self) -> u32 {
        self.0 >> 8
    }
}
