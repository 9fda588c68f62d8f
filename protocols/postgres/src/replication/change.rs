//! pgoutput's messages for what a transaction did.

use protoenc::{Computed, List, WireDecode, WireEncode};

use super::{Lsn, OldTuple, TupleData};
use crate::Str;

/// A row was inserted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"I", ctx = bool)]
pub struct Insert<'a> {
    /// The transaction or subtransaction, [inside a stream](super::LogicalMessage#streams).
    #[wire(some_if = ctx)]
    pub xid: Option<u32>,
    /// The table, which an earlier [`Relation`](super::Relation) has described.
    pub relation_oid: u32,
    /// The row.
    #[wire(magic = b"N", count = u16)]
    pub new: TupleData<'a>,
}

/// A row was updated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"U", ctx = bool)]
pub struct Update<'a> {
    /// The transaction or subtransaction, [inside a stream](super::LogicalMessage#streams).
    #[wire(some_if = ctx)]
    pub xid: Option<u32>,
    /// The table, which an earlier [`Relation`](super::Relation) has described.
    pub relation_oid: u32,
    /// What the row was. Under a replica identity that is a key, this is sent only if the key changed or is stored out
    /// of line.
    #[wire(via = UpToNew<'_>, into = UpToNew::new, from = UpToNew::old)]
    pub old: Option<OldTuple<'a>>,
    /// What it is now.
    #[wire(count = u16)]
    pub new: TupleData<'a>,
}

/// An update's old row, if any, and the `N` that announces the new one.
#[derive(WireEncode, WireDecode)]
enum UpToNew<'a> {
    #[wire(magic = b"N")]
    Nothing,
    Old(#[wire(magic_after = b"N")] OldTuple<'a>),
}

impl<'a> UpToNew<'a> {
    #[inline]
    fn new(old: &Option<OldTuple<'a>>) -> Self {
        old.map_or(Self::Nothing, Self::Old)
    }

    #[inline]
    fn old(self) -> Option<OldTuple<'a>> {
        match self {
            Self::Nothing => None,
            Self::Old(old) => Some(old),
        }
    }
}

/// A row was deleted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"D", ctx = bool)]
pub struct Delete<'a> {
    /// The transaction or subtransaction, [inside a stream](super::LogicalMessage#streams).
    #[wire(some_if = ctx)]
    pub xid: Option<u32>,
    /// The table, which an earlier [`Relation`](super::Relation) has described.
    pub relation_oid: u32,
    /// What the row was.
    pub old: OldTuple<'a>,
}

/// Tables were emptied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"T", ctx = bool)]
pub struct Truncate<'a> {
    /// The transaction or subtransaction, [inside a stream](super::LogicalMessage#streams).
    #[wire(some_if = ctx)]
    pub xid: Option<u32>,
    /// How many.
    #[wire(count_of = relation_oids, repr = i32)]
    pub relation_count: Computed,
    /// 1 for `CASCADE`, plus 2 for `RESTART IDENTITY`.
    pub options: u8,
    /// The tables, which earlier [`Relation`](super::Relation)s have described.
    pub relation_oids: List<'a, u32>,
}

impl Truncate<'_> {
    /// Whether the command said `CASCADE`.
    pub const fn cascades(&self) -> bool {
        self.options & 1 != 0
    }

    /// Whether the command said `RESTART IDENTITY`.
    pub const fn restarts_identity(&self) -> bool {
        self.options & 2 != 0
    }
}

/// What `pg_logical_emit_message` wrote: the manual's "Message". It is sent only with the option `messages 'true'`.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"M", ctx = bool)]
pub struct CustomMessage<'a> {
    /// The transaction or subtransaction, [inside a stream](super::LogicalMessage#streams).
    #[wire(some_if = ctx)]
    pub xid: Option<u32>,
    /// 1 if it is part of its transaction.
    pub flags: u8,
    /// Where its record ends.
    pub lsn: Lsn,
    /// What tells its readers that it is meant for them.
    pub prefix: Str<'a>,
    /// Any bytes.
    #[wire(len = i32)]
    pub content: &'a [u8],
}

impl CustomMessage<'_> {
    /// Whether it is part of its transaction. Otherwise it comes between transactions, whatever becomes of its own.
    pub const fn is_transactional(&self) -> bool {
        self.flags & 1 != 0
    }
}
