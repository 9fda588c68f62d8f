//! The messages that physical and logical replication share.

use protoenc::{WireDecode, WireEncode};

use super::Lsn;
use super::clock::Clock;
use crate::Timestamptz;

/// What the server puts in a [`CopyData`](crate::CopyData).
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[non_exhaustive]
pub enum PrimaryMessage<'a> {
    /// `w`
    XLogData(XLogData<&'a [u8]>),
    /// `k`
    Keepalive(Keepalive),
}

/// What the client puts in a [`CopyData`](crate::CopyData).
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[non_exhaustive]
pub enum StandbyMessage {
    /// `r`
    StatusUpdate(StatusUpdate),
    /// `h`
    HotStandbyFeedback(HotStandbyFeedback),
}

/// The server sends part of the write-ahead log, or what a plugin made of it.
///
/// `D` is bytes or, to be encoded, a [`LogicalMessage`](super::LogicalMessage) or any other layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"w")]
pub struct XLogData<D> {
    /// Where the data starts in the log. In logical replication it is 0 for a message that only leads up to another,
    /// such as a [`Relation`](super::Relation).
    pub start: Lsn,
    /// The end of the server's log. In logical replication it equals `start`.
    pub wal_end: Lsn,
    /// The server's clock.
    #[wire(with = Clock)]
    pub sent_at: Timestamptz,
    /// The log's bytes, or the plugin's message.
    #[wire(rest)]
    pub data: D,
}

/// The server says how far it has got, though it has nothing to send.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"k")]
pub struct Keepalive {
    /// The end of the log that the server has sent or passed over.
    pub wal_end: Lsn,
    /// The server's clock.
    #[wire(with = Clock)]
    pub sent_at: Timestamptz,
    /// Whether the server will hang up unless a [`StatusUpdate`] comes soon.
    pub wants_reply: bool,
}

/// The client says how far it has got. Each place is that of the byte after the last one.
///
/// ```
/// use protoenc::WireEncode;
/// use protoenc_postgres::replication::{Lsn, StatusUpdate};
/// use protoenc_postgres::{CopyData, Timestamptz};
///
/// let (done, now) = (Lsn(0x1dd_3740), Timestamptz::from_unix(1_700_000_000, 0).unwrap());
/// let update = StatusUpdate { written: done, flushed: done, applied: done, sent_at: now, wants_reply: false };
/// assert!(CopyData::of(update).encode_to_vec()?.starts_with(b"d\0\0\0\x26r\0\0\0\0\x01\xdd\x37\x40"));
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"r")]
pub struct StatusUpdate {
    /// What it has received and written.
    pub written: Lsn,
    /// What it has made durable. The slot moves up to here, and the server may discard the log before it.
    pub flushed: Lsn,
    /// What it has applied.
    pub applied: Lsn,
    /// The client's clock.
    #[wire(with = Clock)]
    pub sent_at: Timestamptz,
    /// Whether the server should answer with a [`Keepalive`] at once.
    pub wants_reply: bool,
}

/// A standby says which old rows its queries still need. With both transaction ids 0, it needs none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"h")]
pub struct HotStandbyFeedback {
    /// The standby's clock.
    #[wire(with = Clock)]
    pub sent_at: Timestamptz,
    /// The oldest transaction that its queries may see as running.
    pub xmin: u32,
    /// How often transaction ids had wrapped around at `xmin`.
    pub xmin_epoch: u32,
    /// The oldest transaction whose catalog rows its replication slots need.
    pub catalog_xmin: u32,
    /// How often transaction ids had wrapped around at `catalog_xmin`.
    pub catalog_xmin_epoch: u32,
}
