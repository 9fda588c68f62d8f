//! pgoutput's messages that start and end transactions: whole, streamed and prepared.

use protoenc::{WireDecode, WireEncode};

use super::Lsn;
use super::clock::Clock;
use crate::{Str, Timestamptz};

/// The changes of a committed transaction follow, up to a [`Commit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"B")]
pub struct Begin {
    /// The `commit_lsn` of that `Commit`.
    pub final_lsn: Lsn,
    /// When the transaction was committed.
    #[wire(with = Clock)]
    pub commit_time: Timestamptz,
    /// The transaction.
    pub xid: u32,
}

/// The transaction that a [`Begin`] opened is complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"C")]
pub struct Commit {
    /// None is defined yet, so this is 0.
    pub flags: u8,
    /// Where the commit's record starts.
    pub commit_lsn: Lsn,
    /// Where that record ends: the place to confirm in a [`StatusUpdate`](super::StatusUpdate).
    pub end_lsn: Lsn,
    /// When the transaction was committed.
    #[wire(with = Clock)]
    pub commit_time: Timestamptz,
}

/// The transaction was replicated to the server from another. This comes before its changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"O")]
pub struct Origin<'a> {
    /// Where it was committed in that server's log.
    pub commit_lsn: Lsn,
    /// The name of the replication origin.
    pub name: Str<'a>,
}

/// Some changes of a transaction that may still be running follow, up to a [`StreamStop`]. Since version 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"S")]
pub struct StreamStart {
    /// The transaction.
    pub xid: u32,
    /// Whether these are its first.
    pub is_first: bool,
}

/// The changes that a [`StreamStart`] announced are over. Since version 2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(magic = b"E")]
pub struct StreamStop;

/// A streamed transaction was committed. Since version 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"c")]
pub struct StreamCommit {
    /// The transaction.
    pub xid: u32,
    /// None is defined yet, so this is 0.
    pub flags: u8,
    /// Where the commit's record starts.
    pub commit_lsn: Lsn,
    /// Where that record ends: the place to confirm in a [`StatusUpdate`](super::StatusUpdate).
    pub end_lsn: Lsn,
    /// When the transaction was committed.
    #[wire(with = Clock)]
    pub commit_time: Timestamptz,
}

/// A streamed transaction, or one of its subtransactions, was rolled back. Since version 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"A")]
pub struct StreamAbort {
    /// The transaction.
    pub xid: u32,
    /// The subtransaction whose changes are void, or `xid` if all are.
    pub subxid: u32,
    /// Where it was rolled back. Sent only in version 4 with `streaming 'parallel'`.
    #[wire(trailing)]
    pub abort_lsn: Option<Lsn>,
    /// When it was rolled back. Sent exactly if `abort_lsn` is.
    #[wire(some_if = abort_lsn.is_some(), with = Clock)]
    pub abort_time: Option<Timestamptz>,
}

/// The changes of a prepared transaction follow, up to a [`Prepare`]. Since version 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"b")]
pub struct BeginPrepare<'a> {
    /// Where the record of `PREPARE TRANSACTION` starts.
    pub prepare_lsn: Lsn,
    /// Where that record ends.
    pub end_lsn: Lsn,
    /// When the transaction was prepared.
    #[wire(with = Clock)]
    pub prepare_time: Timestamptz,
    /// The transaction.
    pub xid: u32,
    /// The name that `PREPARE TRANSACTION` gave it.
    pub gid: Str<'a>,
}

/// The transaction that a [`BeginPrepare`] opened is complete, and awaits its outcome. Since version 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"P")]
pub struct Prepare<'a> {
    /// None is defined yet, so this is 0.
    pub flags: u8,
    /// Where the record of `PREPARE TRANSACTION` starts.
    pub prepare_lsn: Lsn,
    /// Where that record ends.
    pub end_lsn: Lsn,
    /// When the transaction was prepared.
    #[wire(with = Clock)]
    pub prepare_time: Timestamptz,
    /// The transaction.
    pub xid: u32,
    /// The name that `PREPARE TRANSACTION` gave it.
    pub gid: Str<'a>,
}

/// A streamed transaction was prepared, and awaits its outcome. Since version 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"p")]
pub struct StreamPrepare<'a> {
    /// None is defined yet, so this is 0.
    pub flags: u8,
    /// Where the record of `PREPARE TRANSACTION` starts.
    pub prepare_lsn: Lsn,
    /// Where that record ends.
    pub end_lsn: Lsn,
    /// When the transaction was prepared.
    #[wire(with = Clock)]
    pub prepare_time: Timestamptz,
    /// The transaction.
    pub xid: u32,
    /// The name that `PREPARE TRANSACTION` gave it.
    pub gid: Str<'a>,
}

/// A prepared transaction was committed. Since version 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"K")]
pub struct CommitPrepared<'a> {
    /// None is defined yet, so this is 0.
    pub flags: u8,
    /// Where the commit's record starts.
    pub commit_lsn: Lsn,
    /// Where that record ends: the place to confirm in a [`StatusUpdate`](super::StatusUpdate).
    pub end_lsn: Lsn,
    /// When the transaction was committed.
    #[wire(with = Clock)]
    pub commit_time: Timestamptz,
    /// The transaction.
    pub xid: u32,
    /// The name that `PREPARE TRANSACTION` gave it.
    pub gid: Str<'a>,
}

/// A prepared transaction was rolled back. Since version 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"r")]
pub struct RollbackPrepared<'a> {
    /// None is defined yet, so this is 0.
    pub flags: u8,
    /// Where the record of `PREPARE TRANSACTION` ends.
    pub prepare_end_lsn: Lsn,
    /// Where the rollback's record ends.
    pub end_lsn: Lsn,
    /// When the transaction was prepared.
    #[wire(with = Clock)]
    pub prepare_time: Timestamptz,
    /// When it was rolled back.
    #[wire(with = Clock)]
    pub rollback_time: Timestamptz,
    /// The transaction.
    pub xid: u32,
    /// The name that `PREPARE TRANSACTION` gave it.
    pub gid: Str<'a>,
}
