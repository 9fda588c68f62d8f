//! Typed parameters, on both sides.

use protoenc::{DecodeError, WireEncode};

use super::read::{Column, read};
use super::write::Counted;
use super::{FromRow, MISCOUNTED_FORMATS, Row};
use crate::{Bind, Format, Str, Type};

/// A [`Bind`] whose parameters are typed values. Each is written in the format that the message states for it.
///
/// The server parses text as whatever type it has inferred. Binary parameters need the exact type, so name theirs in the
/// [`Parse`](crate::Parse): see [`Columns::type_oids`](crate::Columns::type_oids) and
/// [`Value::data_type`](crate::Value::data_type).
///
/// ```
/// use protoenc::{WireDecode, WireEncode};
/// use protoenc_postgres::{Bind, Format, TypedBind, Values};
///
/// let bind = TypedBind::new("s", (42, "pen", vec![1.5, 2.0]));
/// let text = bind.encode_to_vec()?;
/// let parameters = Bind::<Values>::decode_exact(&text)?.parameters;
/// assert!(parameters.iter().flatten().eq([&b"42"[..], b"pen", b"{1.5,2}"]));
///
/// let binary = TypedBind { parameter_formats: &[Format::BINARY], ..bind }.encode_to_vec()?;
/// let parameters = Bind::<Values>::decode_exact(&binary)?.parameters;
/// assert_eq!(parameters.iter().flatten().next(), Some(&[0, 0, 0, 42][..]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode)]
#[wire(big, magic = b"B", len = i32, includes_self, bound(R: Row))]
pub struct TypedBind<'a, R> {
    /// The name to give the portal.
    pub portal: Str<'a>,
    /// The prepared statement.
    pub statement: Str<'a>,
    /// None for all text, one for all parameters, or one for each. Any other number is an error.
    #[wire(count = u16)]
    pub parameter_formats: &'a [Format],
    /// The parameters: any [`Row`].
    #[wire(with = Counted, ctx = *parameter_formats)]
    pub parameters: R,
    /// The formats wanted for the result's columns, listed in the same way.
    #[wire(count = u16)]
    pub result_formats: &'a [Format],
}

impl<'a, R: Row> TypedBind<'a, R> {
    /// Binds `statement` to the unnamed portal, with parameters and results in text format.
    #[inline]
    pub const fn new(statement: &'a str, parameters: R) -> Self {
        let (portal, statement) = (Str::new(""), Str::new(statement));
        Self { portal, statement, parameter_formats: &[], parameters, result_formats: &[] }
    }
}

impl<'a> Bind<'a> {
    /// Reads the parameters as a `Vec` of [`Value`](crate::Value)s, a tuple or a struct, given the OIDs of their types.
    ///
    /// Those are the ones of the statement's [`Parse`](crate::Parse), with the server's own choice for any that the
    /// client has left out or given as 0.
    ///
    /// ```
    /// use protoenc::{WireDecode, WireEncode};
    /// use protoenc_postgres::{Bind, Type, TypedBind, Value};
    ///
    /// let bytes = TypedBind::new("", ("42", None::<&str>)).encode_to_vec()?;
    /// let bind = Bind::decode_exact(&bytes)?;
    /// let types = [Type::INT8.oid, Type::TEXT.oid];
    /// assert_eq!(bind.read_parameters::<Vec<Value>>(&types)?, [Value::Int8(42), Value::Null]);
    /// assert_eq!(bind.read_parameters::<(i64, Option<&str>)>(&types)?, (42, None));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the number of parameters or formats is wrong, or a parameter is malformed or does not suit its field.
    pub fn read_parameters<R: FromRow<'a>>(&self, type_oids: &[u32]) -> Result<R, DecodeError> {
        read(&self.columns(type_oids)?, self.parameters)
    }

    fn columns(&self, type_oids: &[u32]) -> Result<Vec<Column>, DecodeError> {
        let (found, needed) = (self.parameters.len(), type_oids.len());
        if found != needed {
            let message = format!("the statement has {needed} parameters, but the Bind has {found}");
            return Err(DecodeError::custom_owned(message));
        }
        let formats = Format::expand(self.parameter_formats, found);
        let formats = formats.ok_or_else(|| DecodeError::custom(MISCOUNTED_FORMATS))?;
        let column = |(&oid, format)| Column { name: None, data_type: Type::with_oid(oid), format };
        Ok(type_oids.iter().zip(formats).map(column).collect())
    }
}
