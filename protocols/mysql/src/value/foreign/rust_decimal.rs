//! rust_decimal's numbers, which have 96 bits and at most 28 digits after the point.

use protoenc::{DecodeError, EncodeError};

use crate::{Decimal, FromValue, ToValue, Value, ValueType, ValueWriter, WriteValue};

impl From<rust_decimal::Decimal> for Decimal {
    #[inline]
    fn from(number: rust_decimal::Decimal) -> Self {
        Self::new(number.mantissa(), number.scale() as i8)
    }
}

/// The scale is kept as far as there is room. Only zeroes are dropped: any other digit too many is an error.
impl TryFrom<Decimal> for rust_decimal::Decimal {
    type Error = DecodeError;

    fn try_from(number: Decimal) -> Result<Self, DecodeError> {
        let exactly =
            |number: Decimal| Self::try_from_i128_with_scale(number.unscaled()?, number.scale().try_into().ok()?).ok();
        let scales = 0..=number.scale().clamp(0, Self::MAX_SCALE as i8) as u8;
        exactly(number)
            .or_else(|| scales.rev().map_while(|scale| number.with_scale(scale)).find_map(exactly))
            .ok_or_else(|| DecodeError::custom("the number has more digits than a rust_decimal::Decimal holds"))
    }
}

impl WriteValue for rust_decimal::Decimal {
    #[inline]
    fn write_value(&self, out: &mut ValueWriter<'_>) -> Result<(), EncodeError> {
        out.put_bytes(Decimal::from(*self).text())
    }
}

/// With as many digits after the point as its scale says.
impl ToValue for rust_decimal::Decimal {
    #[inline]
    fn to_value(&self) -> Value<'_> {
        Value::Computed(self)
    }
}

impl FromValue<'_> for rust_decimal::Decimal {
    #[inline]
    fn from_value(value: Value<'_>) -> Result<Self, DecodeError> {
        Decimal::from_value(value)?.try_into()
    }

    #[inline]
    fn from_typed_value(value: Value<'_>, value_type: ValueType) -> Result<Self, DecodeError> {
        Decimal::from_typed_value(value, value_type)?.try_into()
    }
}
