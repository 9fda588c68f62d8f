//! The values of an execution and the attributes of a query: a NULL bitmap, the types, then the values.

mod codecs;

use protoenc::{DecodeError, EncodeError, FieldDecode, FieldEncode, Reader, WireDecode, WireEncode, Writer};

pub(crate) use self::codecs::{ExecuteParameters, QueryAttributes};
use crate::row::view;
use crate::value::{NullBitmap, sum};
use crate::{Binary, Capabilities, StatementContext, ToValue, Value, ValueType};

type Nulls = NullBitmap<0>;

const NO_TYPES: &str = "the values have no types";

/// A parameter of a prepared statement, or a query attribute.
#[derive(Clone, Copy, PartialEq)]
pub struct Parameter<'a> {
    /// How the value is sent.
    pub value_type: ValueType,
    /// Empty for a parameter. An attribute's name needs [`QUERY_ATTRIBUTES`](crate::Capabilities::QUERY_ATTRIBUTES).
    pub name: &'a [u8],
    /// `None` if it was sent before, as [long data](crate::Command::StmtSendLongData).
    pub value: Option<Value<'a>>,
}

impl<'a> Parameter<'a> {
    /// A value without a name.
    pub fn new(value_type: impl Into<ValueType>, value: &'a (impl ToValue + ?Sized)) -> Self {
        Self { value_type: value_type.into(), name: b"", value: Some(value.to_value()) }
    }

    fn declaration(&self) -> Declaration<'a> {
        Declaration { value_type: self.value_type, name: self.name }
    }

    fn check_name(&self, sends_names: bool) -> Result<(), EncodeError> {
        if sends_names || self.name.is_empty() {
            return Ok(());
        }
        Err(EncodeError::custom("a name needs query attributes, and types to be sent"))
    }

    /// The value, if it has bytes in this message.
    fn inline_value(&self) -> Option<Value<'a>> {
        self.value.filter(|value| !value.is_null())
    }
}

/// A list of [`Parameter`]s: a slice to encode, or a checked view of decoded input. Neither allocates.
#[derive(Clone, Copy)]
pub struct Parameters<'a> {
    source: Source<'a>,
    sends_types: bool,
}

impl<'a> Parameters<'a> {
    /// These values, with their types.
    ///
    /// A type that only columns have is sent as one that servers take: `INT24` as `LONG`, `YEAR` as `SHORT`, `BIT` and
    /// `GEOMETRY` as `BLOB`, and `ENUM` and `SET` as `STRING`. Unless the capabilities show that the server is MySQL,
    /// `JSON` is sent as `STRING` and `VECTOR` as `BLOB`. Decoded parameters keep the types that they came with.
    pub const fn new(parameters: &'a [Parameter<'a>]) -> Self {
        Self { source: Source::Slice(parameters), sends_types: true }
    }

    /// Leaves the types and names off the wire, for an execution whose types are those of the last.
    #[must_use]
    pub const fn without_types(self) -> Self {
        Self { sends_types: false, ..self }
    }

    /// Whether the types and names are on the wire.
    pub const fn sends_types(&self) -> bool {
        self.sends_types
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.iter().len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The parameters in order.
    pub fn iter(&self) -> ParameterIter<'a> {
        ParameterIter(self.source)
    }

    fn encoded_len(&self, named: bool) -> Result<usize, EncodeError> {
        if self.is_empty() {
            return Ok(0);
        }
        self.iter().enumerate().try_fold(Nulls::len(self.len()) + 1, |len, (index, parameter)| {
            parameter.check_name(named && self.sends_types)?;
            let declaration = if self.sends_types { parameter.declaration().encoded_len_with(named)? } else { 0 };
            let value = parameter.inline_value().map_or(Ok(0), |v| Binary::encoded_len(&v, parameter.value_type));
            sum(sum(len, declaration)?, value.map_err(|error| error.at_index(index))?)
        })
    }

    fn encode(&self, capabilities: Capabilities, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        if self.is_empty() {
            return Ok(());
        }
        let (named, bitmap) = (capabilities.contains(Capabilities::QUERY_ATTRIBUTES), writer.written_mut().len());
        writer.put_zeros(Nulls::len(self.len()))?;
        writer.put(&self.sends_types)?;
        if self.sends_types {
            for Parameter { mut value_type, name, .. } in self {
                if let Source::Slice(_) = self.source {
                    value_type = value_type.as_parameter(capabilities);
                }
                writer.put_with(named, &Declaration { value_type, name })?;
            }
        }
        for (index, parameter) in self.iter().enumerate() {
            parameter.check_name(named && self.sends_types)?;
            match parameter.value {
                Some(Value::Null) => Nulls::set(&mut writer.written_mut()[bitmap..], index),
                Some(value) => {
                    Binary::encode(&value, parameter.value_type, writer).map_err(|error| error.at_index(index))?
                }
                // PHP marks long data as NULL, and a proxy passes that on.
                None if matches!(self.source, Source::Wire(wire) if Nulls::get(wire.nulls, index)) => {
                    Nulls::set(&mut writer.written_mut()[bitmap..], index);
                }
                None => {}
            }
        }
        Ok(())
    }

    fn decode<'de: 'a>(
        len: usize,
        named: bool,
        statement: StatementContext<'a>,
        reader: &mut Reader<'de>,
    ) -> Result<Self, DecodeError> {
        if len == 0 {
            return Ok(Self::default());
        }
        let nulls = reader.take_bytes(Nulls::len(len))?;
        let sends_types = reader.take_u8()? != 0;
        let types = if sends_types {
            Types::decode(len, named, reader)?
        } else {
            Types::Known(statement.types.get(..len).ok_or_else(|| DecodeError::custom(NO_TYPES))?)
        };
        let wire = Wire { index: 0, len, nulls, types, long_data: statement.long_data, values: reader.remaining() };
        for (index, declaration) in types.enumerate() {
            if !Nulls::get(nulls, index) && !is_listed(wire.long_data, index) {
                let value = Binary::decode(declaration.value_type, reader);
                let _: Value<'a> = value.map_err(|error| error.at_index(index))?;
            }
        }
        Ok(Self { source: Source::Wire(wire), sends_types })
    }
}

impl Default for Parameters<'_> {
    fn default() -> Self {
        Self::new(&[])
    }
}

view!(Parameters, ParameterIter, Parameter<'a>);

/// The iterator over [`Parameters`].
#[derive(Clone)]
pub struct ParameterIter<'a>(Source<'a>);

#[derive(Clone, Copy)]
enum Source<'a> {
    Slice(&'a [Parameter<'a>]),
    Wire(Wire<'a>),
}

/// A position in the three parts of decoded parameters.
#[derive(Clone, Copy)]
struct Wire<'a> {
    index: usize,
    len: usize,
    nulls: &'a [u8],
    types: Types<'a>,
    long_data: &'a [u16],
    values: &'a [u8],
}

fn is_listed(long_data: &[u16], index: usize) -> bool {
    u16::try_from(index).is_ok_and(|index| long_data.binary_search(&index).is_ok())
}

impl<'a> Iterator for ParameterIter<'a> {
    type Item = Parameter<'a>;

    fn next(&mut self) -> Option<Parameter<'a>> {
        let wire = match &mut self.0 {
            Source::Slice(parameters) => return pop(parameters),
            Source::Wire(wire) => wire,
        };
        let Declaration { value_type, name } = wire.types.next()?;
        // Servers use long data whatever the bitmap says.
        let value = if is_listed(wire.long_data, wire.index) {
            None
        } else if Nulls::get(wire.nulls, wire.index) {
            Some(Value::Null)
        } else {
            let (value, rest) = Binary::split(value_type, wire.values)?;
            wire.values = rest;
            Some(value)
        };
        wire.index += 1;
        Some(Parameter { value_type, name, value })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = match self.0 {
            Source::Slice(parameters) => parameters.len(),
            Source::Wire(wire) => wire.len - wire.index,
        };
        (len, Some(len))
    }
}

/// Whether values of these `types` can be sent under the `earlier` ones, which may have stood in for them.
pub(crate) fn are_sent_alike(types: impl Iterator<Item = ValueType>, earlier: &[ValueType]) -> bool {
    let sent = |value_type: ValueType| value_type.as_parameter(Capabilities::empty());
    types.map(sent).eq(earlier.iter().copied().map(sent))
}

pub(crate) fn pop<T: Copy>(items: &mut &[T]) -> Option<T> {
    let (first, rest) = items.split_first()?;
    *items = rest;
    Some(*first)
}

/// A type, and a name if the context says so.
#[derive(WireEncode, WireDecode)]
#[wire(ctx = bool)]
pub(crate) struct Declaration<'a> {
    pub(crate) value_type: ValueType,
    #[wire(when = ctx, len = lenenc)]
    name: &'a [u8],
}

/// The types of a message's values, wherever they are kept.
#[derive(Clone, Copy)]
pub(crate) enum Types<'a> {
    Known(&'a [ValueType]),
    Sent { bytes: &'a [u8], named: bool },
}

impl<'a> Types<'a> {
    pub(crate) fn decode<'de: 'a>(len: usize, named: bool, reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        let start = reader.remaining();
        for _ in 0..len {
            reader.take_with::<Declaration<'a>>(named)?;
        }
        Ok(Self::Sent { bytes: &start[..start.len() - reader.remaining().len()], named })
    }
}

impl<'a> Iterator for Types<'a> {
    type Item = Declaration<'a>;

    fn next(&mut self) -> Option<Declaration<'a>> {
        match self {
            Self::Known(types) => pop(types).map(|value_type| Declaration { value_type, name: b"" }),
            Self::Sent { bytes: [], .. } => None,
            Self::Sent { bytes, named } => {
                let declaration;
                (declaration, *bytes) = Declaration::decode_with(*named, bytes).ok()?;
                Some(declaration)
            }
        }
    }
}
