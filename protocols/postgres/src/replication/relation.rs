//! pgoutput's descriptions of tables and types.

use protoenc::{List, WireDecode, WireEncode};

use crate::Str;

/// Describes a table before the first change to it, and again when it may have been altered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"R", ctx = bool)]
pub struct Relation<'a> {
    /// The transaction or subtransaction, [inside a stream](super::LogicalMessage#streams).
    #[wire(some_if = ctx)]
    pub xid: Option<u32>,
    /// What changes call it.
    pub oid: u32,
    /// Its schema, which is empty for `pg_catalog`.
    pub namespace: Str<'a>,
    /// Its name.
    pub name: Str<'a>,
    /// What an update or a delete says about the old row.
    pub replica_identity: ReplicaIdentity,
    /// The published columns, in the order of the values in a [`TupleData`](super::TupleData).
    #[wire(count = u16)]
    pub columns: List<'a, RelationColumn<'a>>,
}

/// How a table's rows are identified, as set by `ALTER TABLE ... REPLICA IDENTITY`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, WireEncode, WireDecode)]
#[wire(tag_type = u8)]
#[non_exhaustive]
pub enum ReplicaIdentity {
    /// By the primary key, if there is one.
    #[wire(tag = b'd')]
    Default,
    /// Not at all.
    #[wire(tag = b'n')]
    Nothing,
    /// By all columns.
    #[wire(tag = b'f')]
    Full,
    /// By the columns of an index.
    #[wire(tag = b'i')]
    Index,
}

/// One column of a [`Relation`].
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big)]
pub struct RelationColumn<'a> {
    /// 1 if it is part of the replica identity.
    pub flags: u8,
    /// Its name.
    pub name: Str<'a>,
    /// Its data type. An earlier [`CustomType`] has named it, unless it is built in.
    pub type_oid: u32,
    /// What qualifies the type, such as a `varchar`'s limit, or -1.
    pub type_modifier: i32,
}

impl RelationColumn<'_> {
    /// Whether it is part of the replica identity.
    pub const fn is_key(&self) -> bool {
        self.flags & 1 != 0
    }
}

/// Names a type that is not built in, before a [`Relation`] that uses it: the manual's "Type".
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"Y", ctx = bool)]
pub struct CustomType<'a> {
    /// The transaction or subtransaction, [inside a stream](super::LogicalMessage#streams).
    #[wire(some_if = ctx)]
    pub xid: Option<u32>,
    /// What columns call it.
    pub oid: u32,
    /// Its schema, which is empty for `pg_catalog`.
    pub namespace: Str<'a>,
    /// Its name. A domain has the name and the schema of its base type.
    pub name: Str<'a>,
}
