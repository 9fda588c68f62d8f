//! A payload travels in one packet or more, each with a length and a sequence id.

use protoenc::{EncodeError, FieldEncode, Sink, WireDecode, WireEncode, Writer};

use crate::Error;
use crate::value::sum;

/// The most that one packet holds. A packet this full always has a successor, if only an empty one.
pub const MAX_PACKET_LEN: usize = 0xff_ffff;

pub(crate) const HEADER_LEN: usize = 4;

/// The distance from one header of a long message to the next.
const STRIDE: usize = HEADER_LEN + MAX_PACKET_LEN;

#[derive(WireEncode, WireDecode)]
#[wire(little)]
struct Header {
    #[wire(repr = u24)]
    len: u32,
    sequence: u8,
}

/// Writes a header at the start of `packet`.
#[inline]
fn put_header(len: usize, sequence: u8, packet: &mut [u8]) -> Result<(), EncodeError> {
    Header { len: len as u32, sequence }.encode_to_slice(packet).map(drop)
}

/// A payload with its header. From 16 MiB on it becomes several packets, still with one reservation.
///
/// ```
/// use protoenc::WireEncode;
/// use protoenc_mysql::{Packet, TextRow};
///
/// let packet = Packet::new(5, TextRow::new([Some("hi"), None]));
/// assert_eq!(packet.encode_to_vec()?, b"\x04\0\0\x05\x02hi\xfb");
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode)]
#[wire(ctx = T::Context)]
pub struct Packet<T: WireEncode> {
    /// The sequence id of the first packet.
    #[wire(skip)]
    pub sequence: u8,
    /// What it carries.
    #[wire(with = InPackets, ctx = (*sequence, ctx))]
    pub payload: T,
}

impl<T: WireEncode> Packet<T> {
    /// Frames `payload`, starting at the id `sequence`.
    pub const fn new(sequence: u8, payload: T) -> Self {
        Self { sequence, payload }
    }
}

/// The next sequence id of an exchange. It frames one payload after another, and counts every packet.
///
/// ```
/// use protoenc_mysql::{Sequence, TextRow};
///
/// let (mut sequence, mut out) = (Sequence(255), Vec::new());
/// sequence.encode(&TextRow::new([7]), &mut out)?;
/// sequence.encode(&TextRow::new([8]), &mut out)?;
/// assert_eq!(out, b"\x02\0\0\xff\x017\x02\0\0\x00\x018");
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sequence(pub u8);

impl Sequence {
    /// Appends `payload` to `out` as a [`Packet`], and returns the number of bytes written.
    ///
    /// # Errors
    ///
    /// If the payload cannot be encoded. Neither `out` nor the sequence id changes then.
    #[inline]
    pub fn encode<T>(&mut self, payload: &T, out: &mut impl Sink) -> Result<usize, EncodeError>
    where
        T: WireEncode<Context = ()>,
    {
        self.encode_with((), payload, out)
    }

    /// Like [`encode`](Self::encode), for a payload that takes a context.
    ///
    /// # Errors
    ///
    /// If the payload cannot be encoded. Neither `out` nor the sequence id changes then.
    #[inline]
    pub fn encode_with<T: WireEncode>(
        &mut self,
        ctx: T::Context,
        payload: &T,
        out: &mut impl Sink,
    ) -> Result<usize, EncodeError> {
        let wire_len = Packet::new(self.0, payload).encode_with(ctx, out)?;
        self.0 = Extent::of_encoded(self.0, wire_len).next_sequence();
        Ok(wire_len)
    }
}

/// Puts headers around a value. Its context is the first sequence id and the value's own context.
pub(crate) struct InPackets;

impl<T: WireEncode> FieldEncode<T, (u8, T::Context)> for InPackets {
    const ONE_PASS: bool = true;

    #[inline]
    fn encoded_len(payload: &T, (_, ctx): (u8, T::Context)) -> Result<usize, EncodeError> {
        let len = payload.encoded_len_with(ctx)?;
        if len < MAX_PACKET_LEN {
            return Ok(HEADER_LEN + len);
        }
        sum(len, (len / MAX_PACKET_LEN + 1) * HEADER_LEN)
    }

    #[inline]
    fn encode(payload: &T, (sequence, ctx): (u8, T::Context), writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.put_array([0; HEADER_LEN])?;
        writer.put_with(ctx, payload)?;
        let len = writer.written_mut().len() - HEADER_LEN;
        if len >= MAX_PACKET_LEN {
            writer.put_zeros(len / MAX_PACKET_LEN * HEADER_LEN)?;
            return split(writer.written_mut(), len, sequence);
        }
        put_header(len, sequence, writer.written_mut())
    }
}

/// Spreads out the `len` bytes that follow the first header, last chunk first, and fills in all the headers.
#[cold]
fn split(frame: &mut [u8], len: usize, sequence: u8) -> Result<(), EncodeError> {
    for index in (0..=len / MAX_PACKET_LEN).rev() {
        let chunk_len = (len - index * MAX_PACKET_LEN).min(MAX_PACKET_LEN);
        let (from, at) = (HEADER_LEN + index * MAX_PACKET_LEN, index * STRIDE);
        frame.copy_within(from..from + chunk_len, at + HEADER_LEN);
        put_header(chunk_len, sequence.wrapping_add(index as u8), &mut frame[at..])?;
    }
    Ok(())
}

/// The packets of one whole message at the start of a buffer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub(crate) sequence: u8,
    pub(crate) packets: usize,
    pub(crate) wire_len: usize,
}

impl Extent {
    /// Reads only the headers, so asking again after every byte that arrives stays cheap.
    #[inline]
    pub(crate) fn measure(input: &[u8], limit: usize) -> Result<Option<Self>, Error> {
        let mut extent = Self { sequence: 0, packets: 0, wire_len: 0 };
        loop {
            let Some(bytes) = input.get(extent.wire_len..extent.wire_len + HEADER_LEN) else { return Ok(None) };
            let Ok(Header { len, sequence }) = Header::decode_exact(bytes) else { return Ok(None) };
            if extent.packets == 0 {
                extent.sequence = sequence;
            } else if sequence != extent.next_sequence() {
                return Err(Error::OutOfSequence { expected: extent.next_sequence(), found: sequence });
            }
            extent.packets += 1;
            extent.wire_len += HEADER_LEN + len as usize;
            if extent.payload_len() > limit {
                return Err(Error::TooLong { len: extent.payload_len(), limit });
            }
            if (len as usize) < MAX_PACKET_LEN {
                return Ok((extent.wire_len <= input.len()).then_some(extent));
            }
        }
    }

    /// The id that follows the headers that have arrived of a message, up to the one that takes it over `limit`.
    /// `None` if there are none, or if the message is whole and within the limit.
    pub(crate) fn sequence_after_headers(input: &[u8], limit: usize) -> Option<u8> {
        let (mut next, mut total) = (None, 0);
        for packet in input.chunks(STRIDE) {
            let Ok((Header { len, sequence }, _)) = Header::decode(packet) else { break };
            (next, total) = (Some(sequence.wrapping_add(1)), total + len as usize);
            if total > limit {
                break;
            }
            if (len as usize) < MAX_PACKET_LEN {
                return next.filter(|_| packet.len() < HEADER_LEN + len as usize);
            }
        }
        next
    }

    /// The extent of a message that [`InPackets`] wrote.
    #[inline]
    pub(crate) fn of_encoded(sequence: u8, wire_len: usize) -> Self {
        Self { sequence, packets: wire_len / STRIDE + 1, wire_len }
    }

    #[inline]
    pub(crate) fn payload_len(self) -> usize {
        self.wire_len - self.packets * HEADER_LEN
    }

    #[inline]
    pub(crate) fn next_sequence(self) -> u8 {
        self.sequence.wrapping_add(self.packets as u8)
    }

    /// What the first packet holds: nearly always the whole payload.
    #[inline]
    pub(crate) fn first_chunk(self, input: &[u8]) -> &[u8] {
        &input[HEADER_LEN..self.wire_len.min(STRIDE)]
    }

    /// Closes the gaps that the later headers leave, and returns the payload.
    #[inline]
    pub(crate) fn join(self, frame: &mut [u8]) -> &[u8] {
        for index in 1..self.packets {
            let from = index * STRIDE + HEADER_LEN;
            frame.copy_within(from..self.wire_len.min(from + MAX_PACKET_LEN), HEADER_LEN + index * MAX_PACKET_LEN);
        }
        &frame[HEADER_LEN..HEADER_LEN + self.payload_len()]
    }
}
