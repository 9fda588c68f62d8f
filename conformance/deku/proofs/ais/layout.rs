//! Messages 1, 2 and 5 of the Automatic Identification System (ITU-R M.1371).

use protoenc::{WireDecode, WireEncode};

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits, tag_type = u6)]
pub enum Message {
    #[wire(tags = 1 | 2)]
    Position(u8, Sender, Position),
    #[wire(tag = 5)]
    Voyage(Sender, Voyage),
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits)]
pub struct Sender {
    #[wire(repr = u2)]
    pub repeats: u8,
    #[wire(repr = u30)]
    pub mmsi: u32,
}

/// Positions count ten-thousandths of a minute.
pub const DEGREE: i32 = 600_000;

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits)]
pub struct Position {
    #[wire(repr = u4, null = 15)]
    pub status: Option<u8>,
    #[wire(repr = i8, null = -128)]
    pub rate_of_turn: Option<i8>,
    /// In tenths of a knot.
    #[wire(repr = u10, null = 1023)]
    pub speed: Option<u16>,
    #[wire(repr = u1)]
    pub is_accurate: bool,
    #[wire(repr = i28, null = 181 * DEGREE)]
    pub longitude: Option<i32>,
    #[wire(repr = i27, null = 91 * DEGREE)]
    pub latitude: Option<i32>,
    /// In tenths of a degree.
    #[wire(repr = u12, null = 3600)]
    pub course: Option<u16>,
    #[wire(repr = u9, null = 511)]
    pub heading: Option<u16>,
    #[wire(repr = u6)]
    pub second: u8,
    #[wire(repr = u2, null = 0)]
    pub manoeuvre: Option<Manoeuvre>,
    #[wire(pad = u3, repr = u1)]
    pub raim: bool,
    #[wire(repr = u2)]
    pub sync_state: u8,
    pub slot: Slot,
}

#[derive(WireEncode, WireDecode, Clone, Copy, Debug, PartialEq)]
pub enum Manoeuvre {
    Ordinary = 1,
    Special = 2,
}

/// The number of frames until the sender changes its slot says what the last 14 bits are.
#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits, tag_type = u3)]
pub enum Slot {
    #[wire(tag = 0)]
    Offset(#[wire(repr = u14)] u16),
    #[wire(tag = 1)]
    Time {
        #[wire(repr = u5)]
        hour: u8,
        #[wire(repr = u7, pad_after = u2)]
        minute: u8,
    },
    #[wire(tags = 2 | 4 | 6)]
    Number(u8, #[wire(repr = u14)] u16),
    #[wire(tags = 3 | 5 | 7)]
    Stations(u8, #[wire(repr = u14)] u16),
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits)]
pub struct Voyage {
    #[wire(repr = u2)]
    pub version: u8,
    #[wire(repr = u30)]
    pub imo_number: u32,
    pub call_sign: Text<7>,
    pub name: Text<20>,
    pub ship_type: u8,
    pub dimensions: Dimensions,
    #[wire(repr = u4)]
    pub fixing_device: u8,
    pub arrival: Arrival,
    /// In tenths of a metre.
    pub draught: u8,
    pub destination: Text<20>,
    #[wire(repr = u1, pad_after = u1)]
    pub lacks_terminal: bool,
}

/// Metres from the antenna.
#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits)]
pub struct Dimensions {
    #[wire(repr = u9)]
    pub bow: u16,
    #[wire(repr = u9)]
    pub stern: u16,
    #[wire(repr = u6)]
    pub port: u8,
    #[wire(repr = u6)]
    pub starboard: u8,
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits)]
pub struct Arrival {
    #[wire(repr = u4, null = 0)]
    pub month: Option<u8>,
    #[wire(repr = u5, null = 0)]
    pub day: Option<u8>,
    #[wire(repr = u5, null = 24)]
    pub hour: Option<u8>,
    #[wire(repr = u6, null = 60)]
    pub minute: Option<u8>,
}

/// Each character is the low six bits of an ASCII code from the space to `_`.
#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, bits)]
pub struct Text<const N: usize>(#[wire(each(repr = u6))] pub [u8; N]);
