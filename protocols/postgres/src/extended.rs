//! Prepared statements and portals. The empty name is that of the unnamed statement or portal.

use std::num::NonZeroU32;

use protoenc::{List, WireDecode, WireEncode};

use crate::{Format, Str, Values};

/// The client prepares a statement.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"P", len = i32, includes_self)]
pub struct Parse<'a> {
    /// The name to give it.
    pub statement: Str<'a>,
    /// One statement, with `$1`, `$2` and so on for its parameters.
    pub query: Str<'a>,
    /// The type OIDs of the first parameters. The server infers the others, and any that is 0.
    #[wire(count = u16)]
    pub parameter_types: List<'a, u32>,
}

/// The server has done a [`Parse`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"1", len = i32, includes_self)]
pub struct ParseComplete;

/// The client makes a portal from a statement and its parameters.
///
/// `V` is any list of optional byte strings, as in a [`DataRow`](crate::DataRow). They have to be in the stated
/// formats already: `Some(42)` compiles too, but sends four raw bytes even as text. For typed values, send a
/// [`TypedBind`](crate::TypedBind), and read them with [`read_parameters`](Self::read_parameters).
///
/// ```
/// use protoenc::{List, WireEncode};
/// use protoenc_postgres::{Bind, Format};
///
/// let bind = Bind {
///     portal: "".into(),
///     statement: "s".into(),
///     parameter_formats: List::new(&[]),
///     parameters: &[Some("42"), None][..],
///     result_formats: List::new(&[Format::BINARY]),
/// };
/// assert_eq!(bind.encode_to_vec()?, b"B\0\0\0\x19\0s\0\0\0\0\x02\0\0\0\x0242\xff\xff\xff\xff\0\x01\0\x01");
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"B", len = i32, includes_self)]
pub struct Bind<'a, V = Values<'a>> {
    /// The name to give the portal.
    pub portal: Str<'a>,
    /// The prepared statement.
    pub statement: Str<'a>,
    /// The parameters' formats; see [`Format::expand`].
    #[wire(count = u16)]
    pub parameter_formats: List<'a, Format>,
    /// The parameters, with `None` for NULL.
    #[wire(count = u16, each(len = i32, null = -1))]
    pub parameters: V,
    /// The formats wanted for the result's columns; see [`Format::expand`].
    #[wire(count = u16)]
    pub result_formats: List<'a, Format>,
}

/// The server has done a [`Bind`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"2", len = i32, includes_self)]
pub struct BindComplete;

/// What a [`Describe`] or a [`Close`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, WireEncode, WireDecode)]
#[wire(tag_type = u8)]
#[non_exhaustive]
pub enum Target {
    /// A prepared statement.
    #[wire(tag = b'S')]
    Statement,
    /// A portal.
    #[wire(tag = b'P')]
    Portal,
    /// A kind that PostgreSQL does not define.
    #[wire(other)]
    Other(u8),
}

/// The client asks for a [`RowDescription`](crate::RowDescription) or [`NoData`]. For a statement, a
/// [`ParameterDescription`] comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"D", len = i32, includes_self)]
pub struct Describe<'a> {
    /// Whether `name` is a statement's or a portal's.
    pub target: Target,
    /// What to describe.
    pub name: Str<'a>,
}

/// The server lists a statement's parameters.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"t", len = i32, includes_self)]
pub struct ParameterDescription<'a> {
    /// Their type OIDs.
    #[wire(count = u16)]
    pub parameter_types: List<'a, u32>,
}

/// The server says that a statement returns no rows, which differs from rows without columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"n", len = i32, includes_self)]
pub struct NoData;

/// The client runs a portal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"E", len = i32, includes_self)]
pub struct Execute<'a> {
    /// The portal.
    pub portal: Str<'a>,
    /// The most rows to return. Zero and negative numbers mean all.
    pub max_rows: i32,
}

impl Execute<'_> {
    /// The most rows to return, or `None` for all.
    pub fn row_limit(&self) -> Option<NonZeroU32> {
        u32::try_from(self.max_rows).ok().and_then(NonZeroU32::new)
    }
}

/// The server has reached an [`Execute`]'s row limit, whether or not rows remain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"s", len = i32, includes_self)]
pub struct PortalSuspended;

/// The client drops a statement or a portal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"C", len = i32, includes_self)]
pub struct Close<'a> {
    /// Whether `name` is a statement's or a portal's.
    pub target: Target,
    /// What to drop. It need not exist.
    pub name: Str<'a>,
}

/// The server has done a [`Close`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"3", len = i32, includes_self)]
pub struct CloseComplete;

/// The client asks for whatever the server has not sent yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"H", len = i32, includes_self)]
pub struct Flush;

/// The client ends a batch and asks for [`ReadyForQuery`](crate::ReadyForQuery). After an error, the server skips
/// every message up to this one.
///
/// The manual calls it `Sync`, a name that would hide the standard trait wherever it was imported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"S", len = i32, includes_self)]
pub struct SyncMessage;
