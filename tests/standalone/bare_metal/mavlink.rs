//! MAVLink 2 in heapless types, with its errors logged by defmt.

#[path = "../../../conformance/tests/proofs/mavlink/layout.rs"]
mod layout;

use layout::Frame;
use protoenc::{WireDecode, WireEncode};

/// Sends a frame on under the next sequence number.
fn forward(input: &[u8], out: &mut heapless::Vec<u8, 280>) -> Option<usize> {
    let frame = Frame::decode_exact(input).map_err(|error| defmt::println!("{}", error)).ok()?;
    let frame = Frame { seq: frame.seq.wrapping_add(1), ..frame };
    frame.encode(out).map_err(|error| defmt::println!("{}", error)).ok()
}

#[used]
static FORWARD: fn(&[u8], &mut heapless::Vec<u8, 280>) -> Option<usize> = forward;
