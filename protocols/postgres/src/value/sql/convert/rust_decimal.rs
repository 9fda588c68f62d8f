//! The feature `rust_decimal`.

use rust_decimal::Decimal;

use super::{conversions, values};
use crate::{Numeric, ValueError};

const MAX_SCALE: u16 = 28;

impl From<Decimal> for Numeric {
    #[inline]
    fn from(decimal: Decimal) -> Self {
        Self::new(decimal.mantissa(), decimal.scale() as i16)
    }
}

conversions! {
    /// The value stays exact. Zeros at the end of the fraction are kept as far as they fit.
    Numeric => Decimal: |numeric| {
        if !numeric.is_finite() {
            return Err(ValueError("a `Decimal` cannot hold NaN or an infinity"));
        }
        let at_scale = |scale: u16| Self::try_from_i128_with_scale(numeric.to_unscaled(scale as i16)?, scale.into()).ok();
        let decimal = (0..=numeric.scale().min(MAX_SCALE)).rev().find_map(at_scale);
        decimal.ok_or(ValueError("the value has too many digits for a `Decimal`"))
    };
}

values! {
    Decimal => Numeric;
}
