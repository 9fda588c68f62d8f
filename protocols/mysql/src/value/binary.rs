//! The binary format: a value's form depends on its type, and NULLs are bits in a bitmap.

use protoenc::{
    DecodeError, EncodeError, EncodeErrorKind, FieldDecode, FieldEncode, Reader, WireDecode, WireEncode, Writer,
};

use super::string::{self, LengthEncoded};
use super::temporal::{BinaryDateTime, BinaryTime};
use super::{DateTime, FromValue, ToValue, Value, WriteValue, complaint, computed};
use crate::{ColumnType, ValueType};

/// The field codec for one value in the binary format, of any type that is [`ToValue`] or [`FromValue`]. Its context
/// is the [`ValueType`] of the column or parameter.
///
/// NULL has no binary form, since a bitmap before the values says which are left out.
/// [`BinaryRow`](crate::BinaryRow) and [`Parameters`](crate::Parameters) see to that.
///
/// ```
/// use protoenc::WireEncode;
/// use protoenc_mysql::{Binary, ColumnType, ValueType};
///
/// #[derive(WireEncode)]
/// struct Quantity(#[wire(with = Binary, ctx = ValueType::signed(ColumnType::SHORT))] i64);
///
/// assert_eq!(Quantity(-2).encode_to_vec()?, [0xfe, 0xff]);
/// assert!(Quantity(40_000).encode_to_vec().is_err());
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Binary;

/// How a type's values are written. An integer's discriminant is its width.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Nothing = 0,
    Int8 = 1,
    Int16 = 2,
    Int32 = 4,
    Int64 = 8,
    Float,
    Double,
    Date,
    DateTime,
    Time,
    String,
}

impl Form {
    const fn listed(column_type: ColumnType) -> Self {
        match column_type {
            ColumnType::NULL => Self::Nothing,
            ColumnType::TINY => Self::Int8,
            ColumnType::SHORT | ColumnType::YEAR => Self::Int16,
            ColumnType::LONG | ColumnType::INT24 => Self::Int32,
            ColumnType::LONGLONG => Self::Int64,
            ColumnType::FLOAT => Self::Float,
            ColumnType::DOUBLE => Self::Double,
            ColumnType::DATE => Self::Date,
            ColumnType::DATETIME | ColumnType::TIMESTAMP => Self::DateTime,
            ColumnType::TIME => Self::Time,
            _ => Self::String,
        }
    }

    /// From a table, which costs no branch.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn of(value_type: ValueType) -> Self {
        const FORMS: [Form; 256] = {
            let (mut forms, mut code) = ([Form::String; 256], 0);
            while code < forms.len() {
                forms[code] = Form::listed(ColumnType(code as u8));
                code += 1;
            }
            forms
        };
        FORMS[usize::from(value_type.column_type.0)]
    }
}

/// The width of an integer's type, if the integer fits it.
#[cfg_attr(not(debug_assertions), inline(always))]
fn width_for(bits: u64, is_negative: bool, value_type: ValueType) -> Result<usize, EncodeError> {
    if value_type == ValueType::signed(ColumnType::LONGLONG) && is_negative == ((bits as i64) < 0) {
        return Ok(8);
    }
    let width @ 1..=8 = Form::of(value_type) as usize else { return Err(EncodeError::custom(WRONG_TYPE)) };
    // The top bit of the width, and all above it.
    let excess = if is_negative { !bits } else { bits } >> (8 * width - 1);
    let fits = if value_type.is_unsigned() { !is_negative && excess <= 1 } else { excess == 0 };
    if fits { Ok(width) } else { Err(EncodeError::new(EncodeErrorKind::OutOfRange)) }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn put_integer(
    bits: u64,
    is_negative: bool,
    value_type: ValueType,
    writer: &mut Writer<'_>,
) -> Result<(), EncodeError> {
    match width_for(bits, is_negative, value_type)? {
        8.. => writer.put_array(bits.to_le_bytes()),
        4.. => writer.put_array((bits as u32).to_le_bytes()),
        2.. => writer.put_array((bits as u16).to_le_bytes()),
        _ => writer.put_u8(bits as u8),
    }
}

/// Room for a date with a zone.
type Scratch = [u8; 14];

/// Writes the rarer values, apart from the loop over a row so that it stays small. Returns their size.
#[cfg_attr(not(debug_assertions), inline(always))]
fn spell(value: Value<'_>, form: Form, scratch: &mut Scratch) -> Result<usize, EncodeError> {
    #[inline(never)]
    fn write<T, W: From<T> + WireEncode<Context = ()>>(value: T, scratch: &mut Scratch) -> Result<usize, EncodeError> {
        W::from(value).encode_to_slice(scratch)
    }
    match (value, form) {
        (Value::Null, Form::Nothing) => Ok(0),
        (Value::Float(number), Form::Double) => write::<_, [u8; 8]>(f64::from(number).to_le_bytes(), scratch),
        (Value::Date(date), Form::Date | Form::DateTime) => write::<DateTime, BinaryDateTime>(date.into(), scratch),
        (Value::DateTime(moment), Form::Date | Form::DateTime) => write::<_, BinaryDateTime>(moment, scratch),
        (Value::Time(time), Form::Time) => write::<_, BinaryTime>(time, scratch),
        _ => Err(EncodeError::custom(WRONG_TYPE)),
    }
}

const WRONG_TYPE: &str = "the value is not of the declared type";

impl<T: ToValue + ?Sized> FieldEncode<T, ValueType> for Binary {
    const ONE_PASS: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encoded_len(value: &T, value_type: ValueType) -> Result<usize, EncodeError> {
        match value.to_value() {
            Value::Int(number) => width_for(number as u64, number < 0, value_type),
            Value::UInt(number) => width_for(number, false, value_type),
            Value::Bytes(bytes) if Form::of(value_type) == Form::String => Ok(string::encoded_len(bytes)),
            Value::Double(_) if value_type.column_type == ColumnType::DOUBLE => Ok(8),
            Value::Float(_) if value_type.column_type == ColumnType::FLOAT => Ok(4),
            Value::Computed(value) => computed_len(value, value_type),
            other => spell(other, Form::of(value_type), &mut Scratch::default()),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode(value: &T, value_type: ValueType, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        match value.to_value() {
            Value::Int(number) => put_integer(number as u64, number < 0, value_type, writer),
            Value::UInt(number) => put_integer(number, false, value_type, writer),
            Value::Bytes(bytes) if Form::of(value_type) == Form::String => string::encode(bytes, writer),
            Value::Double(number) if value_type.column_type == ColumnType::DOUBLE => {
                writer.put_array(number.to_le_bytes())
            }
            Value::Float(number) if value_type.column_type == ColumnType::FLOAT => {
                writer.put_array(number.to_le_bytes())
            }
            Value::Computed(value) => writer.__put_outlined(move |writer| put_computed(value, value_type, writer)),
            other => {
                let mut scratch = Scratch::default();
                let len = spell(other, Form::of(value_type), &mut scratch)?;
                writer.put_bytes(&scratch[..len])
            }
        }
    }
}

#[cold]
#[inline(never)]
fn computed_len(value: &dyn WriteValue, value_type: ValueType) -> Result<usize, EncodeError> {
    match Form::of(value_type) {
        Form::String => computed::encoded_len(value),
        _ => Binary::encoded_len(&binary_value(value)?, value_type),
    }
}

#[cold]
#[inline(never)]
fn put_computed(value: &dyn WriteValue, value_type: ValueType, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
    match Form::of(value_type) {
        Form::String => computed::encode(value, writer),
        _ => Binary::encode(&binary_value(value)?, value_type, writer),
    }
}

/// What a computed value gives for a type that is no string.
fn binary_value(value: &dyn WriteValue) -> Result<Value<'_>, EncodeError> {
    match value.binary_value() {
        // A value that refuses to be written knows better what is wrong.
        None | Some(Value::Computed(_)) => computed::encoded_len(value).and(Err(EncodeError::custom(WRONG_TYPE))),
        Some(plain) => Ok(plain),
    }
}

impl Binary {
    /// What follows the value at the start of `input`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn skip(value_type: ValueType, input: &[u8]) -> Option<&[u8]> {
        match Form::of(value_type) {
            form if form as usize <= 8 => input.get(form as usize..),
            Form::String => string::split(input).map(|(_, rest)| rest),
            _ => Self::split(value_type, input).map(|(_, rest)| rest),
        }
    }

    /// The value at the start of `input`, and what follows it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn split(value_type: ValueType, input: &[u8]) -> Option<(Value<'_>, &[u8])> {
        macro_rules! number {
            ($variant:ident($type:ty)) => {{
                let (bytes, rest) = input.split_first_chunk()?;
                (Value::$variant(<$type>::from_le_bytes(*bytes).into()), rest)
            }};
        }
        Some(match (Form::of(value_type), value_type.is_unsigned()) {
            (Form::Nothing, _) => (Value::Null, input),
            (Form::Int8, false) => number!(Int(i8)),
            (Form::Int8, true) => number!(UInt(u8)),
            (Form::Int16, false) => number!(Int(i16)),
            (Form::Int16, true) => number!(UInt(u16)),
            (Form::Int32, false) => number!(Int(i32)),
            (Form::Int32, true) => number!(UInt(u32)),
            (Form::Int64, false) => number!(Int(i64)),
            (Form::Int64, true) => number!(UInt(u64)),
            (Form::Float, _) => number!(Float(f32)),
            (Form::Double, _) => number!(Double(f64)),
            (form @ (Form::Date | Form::DateTime), _) => {
                let (moment, rest) = split_temporal::<BinaryDateTime, DateTime>(input)?;
                let is_date = form == Form::Date && moment == moment.date.into();
                (if is_date { Value::Date(moment.date) } else { Value::DateTime(moment) }, rest)
            }
            (Form::Time, _) => split_temporal::<BinaryTime, _>(input).map(|(time, rest)| (Value::Time(time), rest))?,
            (Form::String, _) => string::split(input).map(|(bytes, rest)| (Value::Bytes(bytes), rest))?,
        })
    }
}

#[inline(never)]
fn split_temporal<'a, W: WireDecode<'a, Context = ()>, T: From<W>>(input: &'a [u8]) -> Option<(T, &'a [u8])> {
    W::decode(input).ok().map(|(wire, rest)| (wire.into(), rest))
}

impl<'a, T: FromValue<'a>> FieldDecode<'a, T, ValueType> for Binary {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode(value_type: ValueType, reader: &mut Reader<'a>) -> Result<T, DecodeError> {
        let input = reader.remaining();
        let Some((value, rest)) = Self::split(value_type, input) else {
            return Err(explain(Form::of(value_type), reader.clone()));
        };
        reader.take_bytes(input.len() - rest.len())?;
        T::from_typed_value(value, value_type)
    }
}

#[cold]
fn explain(form: Form, reader: Reader<'_>) -> DecodeError {
    match form {
        Form::Nothing | Form::Int8 => complaint::<[u8; 1]>(reader),
        Form::Int16 => complaint::<[u8; 2]>(reader),
        Form::Int32 | Form::Float => complaint::<[u8; 4]>(reader),
        Form::Int64 | Form::Double => complaint::<[u8; 8]>(reader),
        Form::Date | Form::DateTime => complaint::<BinaryDateTime>(reader),
        Form::Time => complaint::<BinaryTime>(reader),
        Form::String => complaint::<LengthEncoded<'_>>(reader),
    }
}

/// One bit for each value, low bit first, after `SKIPPED` unused bits.
pub(crate) struct NullBitmap<const SKIPPED: usize>;

impl<const SKIPPED: usize> NullBitmap<SKIPPED> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) const fn len(values: usize) -> usize {
        values.saturating_add(SKIPPED).div_ceil(8)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn get(bitmap: &[u8], index: usize) -> bool {
        bitmap.get((index + SKIPPED) / 8).is_some_and(|byte| byte >> ((index + SKIPPED) % 8) & 1 != 0)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn set(bitmap: &mut [u8], index: usize) {
        bitmap[(index + SKIPPED) / 8] |= 1 << ((index + SKIPPED) % 8);
    }
}
