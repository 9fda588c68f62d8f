//! Checksums.

use super::ones_complement::Sum;
use crate::codec::Integer;

/// A checksum, which `#[wire(checksum = Type, over = FIELDS)]` names.
///
/// ```
/// use protoenc::{Checksum, Computed, WireEncode};
///
/// struct Xor(u8);
///
/// impl<C> Checksum<C> for Xor {
///     type Value = u8;
///
///     fn new(_: C) -> Self {
///         Xor(0)
///     }
///
///     fn update(&mut self, bytes: &[u8]) {
///         self.0 = bytes.iter().fold(self.0, |sum, byte| sum ^ byte);
///     }
///
///     fn finish(self) -> u8 {
///         self.0
///     }
/// }
///
/// #[derive(WireEncode)]
/// struct Packet {
///     body: [u8; 2],
///     #[wire(checksum = Xor, over = body, repr = u8)]
///     check: Computed,
/// }
///
/// assert_eq!(Packet { body: [0x0f, 0x3c], check: Computed }.encode_to_vec()?, [0x0f, 0x3c, 0x33]);
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a checksum under the context `{C}`",
    note = "implement `Checksum<C>` for it, for every `C` if it ignores the context"
)]
pub trait Checksum<C = ()>: Sized {
    /// The result.
    type Value: Integer;

    /// Starts a sum. The context can seed it, as UDP's pseudo-header does.
    fn new(ctx: C) -> Self;

    /// Adds bytes. They may come in pieces of any length.
    fn update(&mut self, bytes: &[u8]);

    /// As [`update`](Self::update), for bytes that the encoder has only just stored, maybe as its last.
    #[doc(hidden)]
    #[inline]
    fn __update_written(&mut self, bytes: &[u8], _are_last: bool) {
        self.update(bytes);
    }

    /// A quick way to accept `bytes` that hold their own checksum as a big-endian `u16`, at an even offset.
    #[doc(hidden)]
    #[inline]
    fn __is_intact(_bytes: &[u8]) -> bool {
        false
    }

    /// The checksum of all the bytes.
    fn finish(self) -> Self::Value;

    /// Whether a decoded checksum is right. Override it where a stored value means "not computed".
    fn accepts(stored: Self::Value, computed: Self::Value) -> bool {
        stored == computed
    }
}

/// The Internet checksum of RFC 1071, as IPv4's header and ICMP use it. Store it as a big-endian `u16`.
///
/// It sums only the bytes that it is given, so TCP's pseudo-header has to be added to them. UDP treats zero in a way of
/// its own, and needs [`UdpChecksum`].
///
/// ```
/// use protoenc::InternetChecksum;
///
/// // The worked example of RFC 1071, whose sum is 0xddf2.
/// let mut sum = InternetChecksum::new();
/// sum.update(&[0x00, 0x01, 0xf2, 0x03, 0xf4, 0xf5, 0xf6, 0xf7]);
/// assert_eq!(sum.finish(), !0xddf2);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct InternetChecksum {
    sum: Sum,
    odd: bool,
}

impl InternetChecksum {
    /// Starts a sum.
    pub const fn new() -> Self {
        Self { sum: Sum::ZERO, odd: false }
    }

    #[inline]
    fn add(&mut self, piece: Sum, len: usize) {
        self.sum = self.sum.plus(if self.odd { piece.shifted() } else { piece });
        self.odd ^= len % 2 == 1;
    }

    /// Adds bytes, in pieces of any length.
    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    pub fn update(&mut self, bytes: &[u8]) {
        self.add(Sum::of(bytes), bytes.len());
    }

    /// The checksum of all the bytes.
    #[inline]
    pub fn finish(self) -> u16 {
        !self.sum.folded()
    }
}

impl<C> Checksum<C> for InternetChecksum {
    type Value = u16;

    #[inline]
    fn new(_: C) -> Self {
        Self::new()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn update(&mut self, bytes: &[u8]) {
        self.update(bytes);
    }

    #[inline]
    fn finish(self) -> u16 {
        self.finish()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __update_written(&mut self, bytes: &[u8], are_last: bool) {
        self.add(Sum::of_written(bytes, are_last), bytes.len());
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __is_intact(bytes: &[u8]) -> bool {
        Sum::of(bytes).folded() == 0xffff
    }

    /// One's-complement arithmetic has two zeros, and a sender may store either.
    #[inline]
    fn accepts(stored: u16, computed: u16) -> bool {
        stored == computed || (stored, computed) == (0xffff, 0)
    }
}

/// UDP's checksum (RFC 768): an [`InternetChecksum`] in which zero means that there is none. Store it as a big-endian
/// `u16`.
///
/// A checksum that comes to zero is sent as `ff ff`, and a stored zero is accepted whatever the bytes are. IPv6 forbids
/// that zero, so a receiver there has to refuse it itself.
///
/// It sums only the bytes that it is given. A datagram's checksum also covers a pseudo-header, which is not sent: put
/// it in front and send what follows it, or start a [`Checksum`] of your own with it.
///
/// ```
/// use std::net::Ipv4Addr;
///
/// use protoenc::{Computed, UdpChecksum, WireEncode};
///
/// #[derive(WireEncode)]
/// #[wire(big)]
/// struct WithPseudoHeader<'a> {
///     addresses: [Ipv4Addr; 2],
///     #[wire(magic = b"\0\x11", len_of = ports.., repr = u16)]
///     pseudo_length: Computed,
///     ports: [u16; 2],
///     #[wire(len_of = ports.., repr = u16)]
///     length: Computed,
///     #[wire(checksum = UdpChecksum, over = .., repr = u16)]
///     checksum: Computed,
///     data: &'a [u8],
/// }
///
/// let (addresses, ports) = ([Ipv4Addr::UNSPECIFIED; 2], [1, 2]);
/// let (pseudo_length, length, checksum) = (Computed, Computed, Computed);
/// let datagram = WithPseudoHeader { addresses, pseudo_length, ports, length, checksum, data: b"\xff\xd7" };
/// assert_eq!(datagram.encode_to_vec()?[12..], [0, 1, 0, 2, 0, 10, 0xff, 0xff, 0xff, 0xd7]);
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct UdpChecksum(InternetChecksum);

impl UdpChecksum {
    /// Starts a sum.
    pub const fn new() -> Self {
        Self(InternetChecksum::new())
    }

    /// Adds bytes, in pieces of any length.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn update(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// The checksum of all the bytes, which is never zero.
    #[inline]
    pub fn finish(self) -> u16 {
        match self.0.finish() {
            0 => 0xffff,
            checksum => checksum,
        }
    }
}

impl<C> Checksum<C> for UdpChecksum {
    type Value = u16;

    #[inline]
    fn new(_: C) -> Self {
        Self::new()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn update(&mut self, bytes: &[u8]) {
        self.update(bytes);
    }

    #[inline]
    fn finish(self) -> u16 {
        self.finish()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __is_intact(bytes: &[u8]) -> bool {
        Sum::of(bytes).folded() == 0xffff
    }

    #[inline]
    fn accepts(stored: u16, computed: u16) -> bool {
        stored == 0 || stored == computed
    }
}
