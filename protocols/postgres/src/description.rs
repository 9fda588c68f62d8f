//! The columns of a result, in protocols 3 and 2.0.

use std::ops::Deref;

use protoenc::{List, WireDecode, WireEncode};

use crate::{Format, ProtocolVersion, Str, Type};

/// The columns of a decoded [`RowDescription`]: a view of the input, which iterates without allocating.
pub type Fields<'a> = List<'a, FieldDescription<'a>>;

/// The server describes the rows that follow.
///
/// `F` is any list of [`FieldDescription`]s: a slice, a `Vec`, a [`protoenc::Iter`] or [`Fields`].
///
/// ```
/// use protoenc::{WireDecode, WireEncode};
/// use protoenc_postgres::{FieldDescription, Fields, RowDescription, Type};
///
/// let columns = [FieldDescription::new("id", Type::INT8), FieldDescription::new("name", Type::TEXT)];
/// let bytes = RowDescription::new(&columns[..]).encode_to_vec()?;
///
/// let description = RowDescription::<Fields>::decode_exact(&bytes)?;
/// assert!(description.fields.iter().map(|field| field.name).eq(["id", "name"]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"T", len = i32, includes_self)]
pub struct RowDescription<F> {
    /// The columns. There may be none.
    #[wire(ctx = ProtocolVersion::V3_0)]
    pub fields: FieldList<F>,
}

impl<F> RowDescription<F> {
    /// The description of these columns.
    #[inline]
    pub const fn new(fields: F) -> Self {
        Self { fields: FieldList(fields) }
    }
}

/// The [`RowDescription`] of protocol 2.0, which has no length and says less about each column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(magic = b"T")]
pub struct RowDescriptionV2<F> {
    /// The columns. There may be none.
    #[wire(ctx = ProtocolVersion::V2_0)]
    pub fields: FieldList<F>,
}

impl<F> RowDescriptionV2<F> {
    /// The description of these columns.
    #[inline]
    pub const fn new(fields: F) -> Self {
        Self { fields: FieldList(fields) }
    }
}

/// The counted columns of either description. The version is tested once, outside the loop over the columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, ctx = ProtocolVersion, specialize(ProtocolVersion::V3_0, ProtocolVersion::V2_0))]
pub struct FieldList<F>(#[wire(count = u16)] pub F);

impl<F> Deref for FieldList<F> {
    type Target = F;

    #[inline]
    fn deref(&self) -> &F {
        &self.0
    }
}

/// One column. What protocol 2.0 lacks decodes as zero there.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, ctx = ProtocolVersion)]
pub struct FieldDescription<'a> {
    /// Its name, which need not be unique.
    pub name: Str<'a>,
    /// The table that it comes from, or 0.
    #[wire(when = ctx.major >= 3)]
    pub table_oid: u32,
    /// Its number in that table, or 0. Negative for a system column.
    #[wire(when = ctx.major >= 3)]
    pub column_number: i16,
    /// Its data type.
    pub type_oid: u32,
    /// The size of that type; negative if it varies.
    pub type_size: i16,
    /// What qualifies the type, such as a `varchar`'s limit, or -1.
    pub type_modifier: i32,
    /// The format of its values. Always text when a statement is described, as none has been chosen yet.
    #[wire(when = ctx.major >= 3)]
    pub format: Format,
}

impl<'a> FieldDescription<'a> {
    /// A column in text format that belongs to no table.
    #[inline]
    pub const fn new(name: &'a str, data_type: Type) -> Self {
        Self {
            name: Str::new(name),
            table_oid: 0,
            column_number: 0,
            type_oid: data_type.oid,
            type_size: data_type.size,
            type_modifier: -1,
            format: Format::TEXT,
        }
    }

    /// Its type, from [`type_oid`](Self::type_oid) and [`type_size`](Self::type_size).
    #[inline]
    pub const fn data_type(&self) -> Type {
        Type { oid: self.type_oid, size: self.type_size }
    }
}
