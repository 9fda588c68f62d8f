//! MAVLink 2's frame and five messages of its common set. `tests/standalone/bare_metal` builds this file for a
//! microcontroller with no allocator.

use heapless::{String, Vec};
use protoenc::{Checksum, Computed, WireDecode, WireEncode};

pub const SIGNED: u8 = 0x01;

#[derive(WireEncode, WireDecode, Clone, Debug, PartialEq)]
#[wire(little, magic = b"\xfd")]
pub struct Frame {
    #[wire(len_of = payload, repr = u8)]
    pub len: Computed,
    /// A frame with any other of these flags must be dropped, which this does.
    #[wire(value = if signature.is_some() { SIGNED } else { 0 }, repr = u8)]
    pub incompat_flags: Computed,
    pub compat_flags: u8,
    pub seq: u8,
    pub sysid: u8,
    pub compid: u8,
    #[wire(tag_of = payload, repr = u24)]
    pub msgid: Computed,
    #[wire(trim_zeros = 255)]
    pub payload: Message,
    #[wire(checksum = Crc, over = len..=payload, repr = u16, ctx = payload.crc_extra())]
    pub checksum: Computed,
    #[wire(some_if = incompat_flags & SIGNED != 0)]
    pub signature: Option<Signature>,
}

#[derive(WireEncode, WireDecode, Clone, Debug, PartialEq)]
#[wire(little)]
pub struct Signature {
    pub link_id: u8,
    #[wire(repr = u48)]
    pub timestamp: u64,
    pub signature: [u8; 6],
}

/// Fields go on the wire widest first, and then any extensions.
#[derive(WireEncode, WireDecode, Clone, Debug, PartialEq)]
#[wire(little)]
pub enum Message {
    #[wire(tag = 0)]
    Heartbeat { custom_mode: u32, kind: u8, autopilot: u8, base_mode: u8, system_status: u8, mavlink_version: u8 },
    #[wire(tag = 21)]
    ParamRequestList { target_system: u8, target_component: u8 },
    #[wire(tag = 22)]
    ParamValue {
        param_value: f32,
        param_count: u16,
        param_index: u16,
        #[wire(nul_padded = 16)]
        param_id: String<16>,
        param_type: u8,
    },
    #[wire(tag = 233)]
    GpsRtcmData {
        flags: u8,
        #[wire(len = u8, padded = 181)]
        data: Vec<u8, 180>,
    },
    #[wire(tag = 253)]
    StatusText {
        severity: u8,
        #[wire(nul_padded = 50)]
        text: String<50>,
        id: u16,
        chunk_seq: u8,
    },
}

impl Message {
    /// A hash of the message's definition. It ends the checksum, so that two sides with different ones notice.
    fn crc_extra(&self) -> u8 {
        match self {
            Self::Heartbeat { .. } => 50,
            Self::ParamRequestList { .. } => 159,
            Self::ParamValue { .. } => 220,
            Self::GpsRtcmData { .. } => 35,
            Self::StatusText { .. } => 83,
        }
    }
}

/// CRC-16/MCRF4XX of the bytes, and then of `extra`.
pub struct Crc {
    sum: u16,
    extra: u8,
}

impl Checksum<u8> for Crc {
    type Value = u16;

    fn new(extra: u8) -> Self {
        Self { sum: 0xffff, extra }
    }

    fn update(&mut self, bytes: &[u8]) {
        for byte in bytes {
            self.sum = (0..8).fold(self.sum ^ u16::from(*byte), |sum, _| (sum >> 1) ^ ((sum & 1) * 0x8408));
        }
    }

    fn finish(mut self) -> u16 {
        self.update(&[self.extra]);
        self.sum
    }
}
