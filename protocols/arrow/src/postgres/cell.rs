//! A late cell, as one of the protocol crate's values.

use protoenc::{EncodeError, Writer};
use protoenc_postgres::{
    ArrayWriter, Binary, Date, Dimension, EncodeValue, Interval, Numeric, Str, Text, Time, Timestamp, Timestamptz,
    Type, Uuid,
};

use super::types::{MOST_DIMENSIONS, element_type};
use crate::cell::{Cell, Items, Scalar};
use crate::column::{Column, Data, Numbers};
use crate::tile::has_nul;

/// Evaluates `$body` with the cell as a `$value` of the right Rust type.
macro_rules! with_value {
    ($cell:expr, |$value:ident| $body:expr) => {{
        let element = element_type($cell.column.kind);
        let out_of_range = || EncodeError::custom("the value is out of PostgreSQL's range");
        with_value!(@arms $cell.get().map_err(EncodeError::custom)?, $value, $body;
            Scalar::Null => None::<bool>,
            Scalar::Bool(flag) => flag,
            Scalar::Int(number) if element == Type::INT2 => number as i16,
            Scalar::Int(number) if element == Type::INT4 => number as i32,
            Scalar::Int(number) => number,
            Scalar::UInt(number) if element == Type::INT2 => number as i16,
            Scalar::UInt(number) if element == Type::INT4 => number as i32,
            Scalar::UInt(number) if element == Type::INT8 => number as i64,
            Scalar::UInt(number) => Numeric::new(number.into(), 0),
            Scalar::Float32(number) => number,
            Scalar::Float64(number) => number,
            Scalar::Decimal { unscaled, scale } => Numeric::new(unscaled, scale.into()),
            Scalar::LongDecimal(text) => text.parse::<Numeric>().map_err(EncodeError::custom_owned)?,
            Scalar::Date { days } => Date::from_unix_days(days).ok_or_else(out_of_range)?,
            Scalar::Time { micros } => Time::from_micros(micros).ok_or_else(out_of_range)?,
            Scalar::Timestamp { seconds, micros } if element == Type::TIMESTAMP => {
                Timestamp::from_unix(seconds, micros).ok_or_else(out_of_range)?
            },
            Scalar::Timestamp { seconds, micros } => Timestamptz::from_unix(seconds, micros).ok_or_else(out_of_range)?,
            Scalar::Duration { micros } => Interval::new(0, 0, micros),
            Scalar::Interval { months, days, micros } => Interval::new(months, days, micros),
            Scalar::Text(text) => without_nul(text)?,
            Scalar::Bytes(bytes) => bytes,
            Scalar::Uuid(bytes) => Uuid(bytes),
            // These have loops of their own, which know the type.
            Scalar::List(ref items @ Items { column: Column { data: Data::Numbers(Numbers::I32(values)), .. }, .. })
                if element == Type::INT4 => ArrayWriter::new(element, &[Dimension::new(items.len())], items.of(values)),
            Scalar::List(ref items @ Items { column: Column { data: Data::Numbers(Numbers::I64(values)), .. }, .. })
                if element == Type::INT8 => ArrayWriter::new(element, &[Dimension::new(items.len())], items.of(values)),
            Scalar::List(ref items @ Items { column: Column { data: Data::Numbers(Numbers::F32(values)), .. }, .. })
                if element == Type::FLOAT4 => ArrayWriter::new(element, &[Dimension::new(items.len())], items.of(values)),
            Scalar::List(ref items @ Items { column: Column { data: Data::Numbers(Numbers::F64(values)), .. }, .. })
                if element == Type::FLOAT8 => ArrayWriter::new(element, &[Dimension::new(items.len())], items.of(values)),
            Scalar::List(items) => ArrayWriter::new(element, Shape::of(&items)?.dimensions(), leaves(&items))
        )
    }};
    (@arms $scalar:expr, $value:ident, $body:expr; $($pattern:pat $(if $guard:expr)? => $typed:expr),*) => {
        match $scalar {
            // A `match` keeps the temporaries of `$typed` alive.
            $($pattern $(if $guard)? => match &$typed { $value => $body },)*
        }
    };
}

macro_rules! formats {
    ($($format:ty),*) => {$(
        impl EncodeValue<$format> for Cell<'_> {
            const ONE_PASS: bool = true;

            fn is_null(&self) -> bool {
                self.column.find(self.row).is_none()
            }

            fn value_len(&self) -> Result<usize, EncodeError> {
                with_value!(self, |value| EncodeValue::<$format>::value_len(value))
            }

            fn encode_value(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                with_value!(self, |value| EncodeValue::<$format>::encode_value(value, writer))
            }
        }
    )*};
}

formats!(Text, Binary);

fn without_nul(text: &[u8]) -> Result<Str<'_>, EncodeError> {
    if has_nul(text) {
        Err(EncodeError::custom("PostgreSQL's text cannot have a NUL"))
    } else {
        Ok(Str::from_bytes(text))
    }
}

/// The dimensions of nested lists.
struct Shape {
    dimensions: [Dimension; MOST_DIMENSIONS],
    depth: usize,
}

impl Shape {
    /// The first list at each level gives the length, and all the others have to agree.
    fn of(items: &Items<'_>) -> Result<Self, EncodeError> {
        let mut shape = Self { dimensions: [Dimension::new(0); MOST_DIMENSIONS], depth: 0 };
        let firsts = std::iter::successors(Some(items.clone()), |items| items.clone().next()?.items());
        for (dimension, items) in shape.dimensions.iter_mut().zip(firsts) {
            (*dimension, shape.depth) = (Dimension::new(items.len()), shape.depth + 1);
        }
        // Lists of empty lists take no memory, so there can be any number to walk through.
        let lens = shape.dimensions().iter().map(|dimension| dimension.len.max(1));
        if lens.fold(1, usize::saturating_mul) >= 1 << 27 {
            return Err(EncodeError::custom("the array has more than 134,217,727 elements"));
        }
        if !fills(items.clone(), shape.dimensions()) {
            return Err(EncodeError::custom(
                "the lists in a PostgreSQL array have to be of one length, and cannot be NULL",
            ));
        }
        Ok(shape)
    }

    fn dimensions(&self) -> &[Dimension] {
        &self.dimensions[..self.depth]
    }
}

fn fills(mut items: Items<'_>, dimensions: &[Dimension]) -> bool {
    let Some((first, inner)) = dimensions.split_first() else { return false };
    items.len() == first.len
        && (!items.are_lists() || items.all(|item| item.items().is_some_and(|items| fills(items, inner))))
}

/// The elements of the innermost lists, in order.
fn leaves<'a>(items: &Items<'a>) -> impl Iterator<Item = Cell<'a>> + Clone + use<'a> {
    let (mut open, mut depth): ([_; MOST_DIMENSIONS], _) = (std::array::from_fn(|_| items.clone()), 0_usize);
    std::iter::from_fn(move || {
        loop {
            match open[depth].next() {
                Some(item) if open[depth].are_lists() => (open[depth + 1], depth) = (item.items()?, depth + 1),
                Some(item) => return Some(item),
                None => depth = depth.checked_sub(1)?,
            }
        }
    })
}
