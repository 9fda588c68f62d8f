//! Noticing TLS and compression, which wrap the packets.
//!
//! The caller may have taken the wrapping off, so the first message after it was agreed decides.

use super::state::{State, Step};
use crate::packet::HEADER_LEN;
use crate::{Capabilities, Direction, Error};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Wrapping {
    /// The caller has said that it feeds plain packets.
    is_taken_off: bool,
    /// Whether each side's next bytes may be TLS records.
    may_be_tls: [bool; 2],
    may_be_compressed: bool,
    seen: Option<Layer>,
}

#[derive(Clone, Copy, Debug)]
enum Layer {
    Tls,
    Compression,
}

impl Wrapping {
    pub(super) fn start_tls(&mut self) {
        self.may_be_tls = [!self.is_taken_off; 2];
    }

    pub(super) fn agree_on(&mut self, capabilities: Capabilities) {
        let compresses = capabilities.intersects(Capabilities::COMPRESS | Capabilities::ZSTD_COMPRESSION_ALGORITHM);
        self.may_be_compressed = compresses && !self.is_taken_off;
    }

    #[inline]
    pub(super) fn is_suspected(&self, direction: Direction) -> bool {
        self.may_be_tls[direction as usize] | self.may_be_compressed | self.seen.is_some()
    }
}

impl State {
    pub(crate) fn expect_plain_bytes(&mut self) {
        self.wrapping = Wrapping { is_taken_off: true, ..Wrapping::default() };
    }

    /// Fails if `input` is wrapped, and from then on for both sides.
    #[cold]
    pub(super) fn check_wrapping(&mut self, direction: Direction, input: &[u8]) -> Result<(), Error> {
        let Wrapping { may_be_tls, may_be_compressed, seen, .. } = self.wrapping;
        let is_tls = may_be_tls[direction as usize] && is_tls_record(input);
        let is_compressed =
            may_be_compressed && self.is_after_login(direction, input) && is_compressed(direction, input);
        self.wrapping.seen = seen.or(is_tls.then_some(Layer::Tls)).or(is_compressed.then_some(Layer::Compression));
        match self.wrapping.seen {
            Some(Layer::Tls) => Err(Error::Encrypted),
            Some(Layer::Compression) => Err(Error::Compressed),
            None => Ok(()),
        }
    }

    /// `input` starts with a plain message whose turn has come.
    #[cold]
    pub(super) fn note_plain_message(&mut self, direction: Direction, input: &[u8]) {
        self.wrapping.may_be_tls[direction as usize] = false;
        self.wrapping.may_be_compressed &= !self.is_after_login(direction, input);
    }

    /// Compression starts after the OK that ends authentication. The client's bytes may be fed ahead of that.
    fn is_after_login(&self, direction: Direction, input: &[u8]) -> bool {
        match direction {
            Direction::Client => input.get(HEADER_LEN - 1) == Some(&0),
            Direction::Server => !matches!(self.step, Step::Authentication { .. }),
        }
    }
}

/// A record starts with a content type from 20 to 23 and a version from 3.0 to 3.4. Read as a packet's header, 3.0 is
/// an ordinary length, so there the sequence id must not be that of the login or its answer.
fn is_tls_record(input: &[u8]) -> bool {
    match *input {
        [20..=23, 3, 1..=4, ..] => true,
        [20..=23, 3, 0, sequence, ..] => !matches!(sequence, 2 | 3),
        _ => false,
    }
}

/// A compressed packet's header is a plain one and three more bytes: the size before compression, or zero if the
/// contents were not worth compressing.
fn is_compressed(direction: Direction, input: &[u8]) -> bool {
    const LONGEST_PREPARE_OK: usize = 13;
    let u24 = |bytes: [u8; 3]| u32::from_le_bytes([bytes[0], bytes[1], bytes[2], 0]) as usize;
    let [a, b, c, sequence, ref rest @ ..] = *input else { return false };
    let len = u24([a, b, c]);
    // What follows a short plain packet is the next one, and must not count.
    let rest = &rest[..len.min(rest.len())];
    match (direction, rest) {
        // No client sends the command 0.
        (Direction::Client, [0, 0, 0, ..]) => true,
        // An OK starts with the same zeroes, but what follows is no header of a packet that fits.
        (Direction::Server, [0, 0, 0, ..]) => {
            matches!(rest[3..], [a, b, c, inner, ..] if inner == sequence && HEADER_LEN + u24([a, b, c]) <= len)
        }
        // A statement's id can be any bytes.
        (Direction::Server, [0, ..]) if len <= LONGEST_PREPARE_OK => false,
        // How zlib and zstd start.
        (_, [_, _, _, 0x78, 0x01 | 0x5e | 0x9c | 0xda, ..] | [_, _, _, 0x28, 0xb5, 0x2f, 0xfd, ..]) => true,
        _ => false,
    }
}
