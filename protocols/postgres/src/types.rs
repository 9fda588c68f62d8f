//! How columns and parameters name their type and format.

use protoenc::{List, WireDecode, WireEncode};

use crate::catalog::Entry;

/// A format code. Only text and binary are defined, but the server passes others through, and so does this type.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, WireEncode, WireDecode)]
#[wire(big)]
pub struct Format(pub i16);

impl Format {
    /// Values as the type's output function prints them.
    pub const TEXT: Self = Self(0);
    /// Values as the type's send function writes them.
    pub const BINARY: Self = Self(1);

    /// The format of each of `count` values, from a list as [`Bind`](crate::Bind) and
    /// [`FunctionCall`](crate::FunctionCall) carry it: empty for all text, one entry for all values, or one for each.
    /// `None` if the list has any other length.
    ///
    /// ```
    /// use protoenc::List;
    /// use protoenc_postgres::Format;
    ///
    /// let formats = Format::expand(List::new(&[Format::BINARY]), 3).unwrap();
    /// assert!(formats.eq([Format::BINARY; 3]));
    /// assert!(Format::expand(List::new(&[Format::TEXT; 2]), 3).is_none());
    /// ```
    pub fn expand(list: List<'_, Self>, count: usize) -> Option<impl Iterator<Item = Self>> {
        let for_all = list.iter().next().unwrap_or(Self::TEXT);
        (list.len() <= 1 || list.len() == count).then(|| list.iter().chain(std::iter::repeat(for_all)).take(count))
    }

    /// Whether it is `only`, or without that either of the two that are defined.
    pub(crate) fn is_among(self, only: Option<Self>) -> bool {
        only.map_or(self == Self::TEXT || self == Self::BINARY, |only| self == only)
    }

    /// How an error names it.
    pub(crate) fn label(self) -> String {
        match self {
            Self::TEXT => "text format".to_owned(),
            Self::BINARY => "binary format".to_owned(),
            Self(code) => format!("format {code}"),
        }
    }
}

/// A data type, as the catalog `pg_type` has it.
///
/// There is a constant for each built-in type of PostgreSQL 15 to 18. The sizes are those of 18, which differ from
/// those of 15 only for `aclitem`. The methods go by the OID alone.
///
/// ```
/// use protoenc_postgres::Type;
///
/// assert_eq!(Type::from_oid(1186), Some(Type::INTERVAL));
/// assert_eq!(Type::INT4.array(), Some(Type::INT4_ARRAY));
/// assert_eq!(Type::INT4_ARRAY.element(), Some(Type::INT4));
/// assert_eq!(Type::INT4_ARRAY.name(), Some("_int4"));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type {
    /// Its object id.
    pub oid: u32,
    /// The size of a value in bytes; negative if that varies.
    pub size: i16,
}

impl Type {
    /// The built-in type with this OID.
    pub const fn from_oid(oid: u32) -> Option<Self> {
        match Entry::find(oid) {
            Some(entry) => Some(entry.data_type),
            None => None,
        }
    }

    /// A built-in type's name in `pg_type`, where that of an array starts with `_`.
    pub const fn name(self) -> Option<&'static str> {
        match Entry::find(self.oid) {
            Some(entry) => Some(entry.name),
            None => None,
        }
    }

    /// The built-in type of arrays of this type, whatever their dimensions. An array type has none of its own.
    pub const fn array(self) -> Option<Self> {
        match Entry::find(self.oid) {
            Some(entry) => entry.array,
            None => None,
        }
    }

    /// The type of the elements, if this is a built-in array type.
    pub const fn element(self) -> Option<Self> {
        match Entry::find(self.oid) {
            Some(entry) => entry.element,
            None => None,
        }
    }

    /// The type with this OID. One that is not built in is taken to vary in size.
    #[inline]
    pub(crate) fn with_oid(oid: u32) -> Self {
        Self::from_oid(oid).unwrap_or(Self { oid, size: -1 })
    }

    /// How an error names it.
    pub(crate) fn label(self) -> String {
        match (self.element().and_then(Self::name), self.name()) {
            (Some(element), _) => format!("`{element}[]`"),
            (None, Some(name)) => format!("`{name}`"),
            (None, None) => format!("the type with OID {}", self.oid),
        }
    }
}
