//! Other libraries' types as values. Each converts to and from one of ours, exactly or not at all.

#[cfg(feature = "chrono")]
mod chrono;
#[cfg(feature = "jiff")]
mod jiff;
#[cfg(feature = "rust_decimal")]
mod rust_decimal;
mod standard;
#[cfg(feature = "uuid")]
mod uuid;

use super::time::DAY;
use crate::{Interval, ValueError};

/// Implements `TryFrom` with the body of a closure.
macro_rules! conversions {
    ($($(#[$doc:meta])* $from:ty => $to:ty: |$value:ident| $body:expr;)*) => {$(
        $(#[$doc])*
        impl TryFrom<$from> for $to {
            type Error = $crate::ValueError;

            #[inline]
            fn try_from($value: $from) -> Result<Self, Self::Error> {
                $body
            }
        }
    )*};
}

/// Makes `$type` a value that is written as `$sql`. `$convert` takes a reference and gives a `Result`.
macro_rules! encode_as {
    ([$($generics:tt)*] $type:ty => $sql:ty, $convert:expr) => {
        $crate::value::sql::convert::encode_as!($crate::Text, [$($generics)*] $type => $sql, $convert);
        $crate::value::sql::convert::encode_as!($crate::Binary, [$($generics)*] $type => $sql, $convert);

        impl<$($generics)*> $crate::Typed for $type {
            const TYPE: $crate::Type = <$sql as $crate::Typed>::TYPE;

            #[inline]
            fn accepts(data_type: $crate::Type, format: $crate::Format) -> bool {
                <$sql as $crate::Typed>::accepts(data_type, format)
            }
        }
    };
    ($format:ty, [$($generics:tt)*] $type:ty => $sql:ty, $convert:expr) => {
        impl<$($generics)*> $crate::EncodeValue<$format> for $type {
            const ONE_PASS: bool = true;

            #[inline]
            fn value_len(&self) -> Result<usize, protoenc::EncodeError> {
                let value: $sql = $convert(self).map_err($crate::ValueError::encoding)?;
                $crate::EncodeValue::<$format>::value_len(&value)
            }

            #[inline]
            fn encode_value(&self, writer: &mut protoenc::Writer<'_>) -> Result<(), protoenc::EncodeError> {
                let value: $sql = $convert(self).map_err($crate::ValueError::encoding)?;
                $crate::EncodeValue::<$format>::encode_value(&value, writer)
            }
        }
    };
}

/// Makes `$type` a value that is read as `$sql`, and converted with `TryFrom`.
macro_rules! decode_as {
    ($type:ty => $sql:ty) => {
        $crate::value::sql::convert::decode_as!($crate::Text, $type => $sql);
        $crate::value::sql::convert::decode_as!($crate::Binary, $type => $sql);
    };
    ($format:ty, $type:ty => $sql:ty) => {
        impl $crate::DecodeValue<'_, $format> for $type {
            #[inline]
            fn decode_value(bytes: &[u8]) -> Result<Self, protoenc::DecodeError> {
                let value = <$sql as $crate::DecodeValue<$format>>::decode_value(bytes)?;
                Self::try_from(value).map_err(|error| $crate::ValueError::from(error).decoding())
            }
        }
    };
}

/// Both directions, for `Copy` types with `TryFrom` both ways.
macro_rules! values {
    ($($type:ty => $sql:ty;)*) => {$(
        $crate::value::sql::convert::encode_as!([] $type => $sql, |value: &$type| {
            <$sql>::try_from(*value).map_err($crate::ValueError::from)
        });
        $crate::value::sql::convert::decode_as!($type => $sql);
    )*};
}

use {conversions, decode_as, encode_as, values};

/// The microseconds in a fraction of a second.
#[inline]
fn whole_micros(nanos: i32) -> Result<i32, ValueError> {
    if nanos % 1000 == 0 { Ok(nanos / 1000) } else { Err(ValueError::TOO_PRECISE) }
}

impl Interval {
    /// A length of time, as hours, minutes and seconds. Both arguments have the same sign.
    #[inline]
    fn from_duration(seconds: i128, nanos: i32) -> Result<Self, ValueError> {
        let micros = seconds * 1_000_000 + i128::from(whole_micros(nanos)?);
        Ok(Self::new(0, 0, micros.try_into().map_err(|_| Self::OUT_OF_RANGE)?))
    }

    /// The seconds and the nanoseconds after them, with 24 hours for a day.
    #[inline]
    fn to_duration(self) -> Result<(i64, u32), ValueError> {
        if !self.is_finite() {
            return Err(ValueError::INFINITE);
        }
        if self.months() != 0 {
            return Err(ValueError("an `interval` with months has no fixed length"));
        }
        let seconds = i64::from(self.days()) * (DAY / 1_000_000) + self.micros().div_euclid(1_000_000);
        Ok((seconds, self.micros().rem_euclid(1_000_000) as u32 * 1000))
    }
}
