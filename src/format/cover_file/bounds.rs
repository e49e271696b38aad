//! Bounds and weights that may be decimal, such as 7.5 hours, and the whole steps that hold them.

use super::draft;
use crate::cost::{self, fraction};
use dlx::Decimal;
use num_integer::Integer;
use std::ops::RangeInclusive;

/// How much of an item a solution has. Only an item with weights may have decimal bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// From 0.
    pub min: Decimal,
    /// `None` for no limit.
    pub max: Option<Decimal>,
}

impl Bounds {
    pub(crate) const ONCE: Self = Self { min: Decimal::ONE, max: Some(Decimal::ONE) };
    pub(crate) const ANY: Self = Self { min: Decimal::ZERO, max: None };

    /// Reads `2`, `0:37.5`, `:3` or `2:`.
    ///
    /// # Errors
    /// With the cause, if the text is none of these.
    pub fn parse(text: &str) -> Result<Self, String> {
        if let Some(whole) = draft::range(text) {
            return whole.map(Self::from);
        }
        let expected = "expected a number or a range, such as 2, 0:37.5, or 1: for at least once";
        let side = |text: &str| match cost::exact_number(text) {
            None if text.is_empty() => Ok(None),
            Some(number) if number >= Decimal::ZERO => Ok(Some(number)),
            _ => Err(expected),
        };
        let (min, max) = text.split_once(':').unwrap_or((text, text));
        match (side(min)?, side(max)?) {
            (None, None) => Err(expected.into()),
            (min, max) => Self { min: min.unwrap_or_default(), max }.checked(),
        }
    }

    pub(crate) fn checked(self) -> Result<Self, String> {
        match self.max {
            Some(max) if max < self.min => {
                Err(format!("the lower bound {} is above the upper bound {max}", self.min))
            }
            _ => Ok(self),
        }
    }

    pub(crate) fn sides(self) -> impl Iterator<Item = Decimal> {
        [self.min].into_iter().chain(self.max)
    }
}

/// An upper bound of `u32::MAX` is no limit.
impl From<RangeInclusive<u32>> for Bounds {
    fn from(range: RangeInclusive<u32>) -> Self {
        let max = Some(*range.end()).filter(|&max| max < u32::MAX);
        Self { min: (*range.start()).into(), max: max.map(Decimal::from) }
    }
}

/// How many of the engine's whole steps make one of the user's units: 4 for quarter hours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Steps(pub u32);

impl Steps {
    pub const WHOLE: Self = Self(1);

    /// The fewest steps that also make this amount whole, if they are not too many.
    pub fn holding(self, amount: Decimal) -> Option<Self> {
        if amount.scale() == 0 {
            return Some(self);
        }
        let denominator = u32::try_from(*fraction::meant(amount).denom()).ok()?;
        u64::from(self.0).lcm(&denominator.into()).try_into().ok().map(Self)
    }

    /// The amount in steps, if that is a whole number that fits.
    pub fn count(self, amount: Decimal) -> Option<u32> {
        if amount.scale() == 0 {
            return u32::try_from(amount.mantissa()).ok()?.checked_mul(self.0);
        }
        let (numerator, denominator) = fraction::meant(amount).into_raw();
        let (steps, rest) = numerator.checked_mul(self.0.into())?.div_rem(&denominator);
        steps.try_into().ok().filter(|_| rest == 0)
    }

    pub fn range(self, bounds: Bounds) -> Option<RangeInclusive<u32>> {
        Some(self.count(bounds.min)?..=bounds.max.map_or(Some(u32::MAX), |max| self.count(max))?)
    }

    /// So many steps in the user's units.
    pub fn amount(self, steps: impl Into<Decimal>) -> Decimal {
        tidy(steps.into() / Decimal::from(self.0))
    }
}

/// A quotient without the endless digits that thirds give it.
pub fn tidy(quotient: Decimal) -> Decimal {
    quotient.round_dp(9).normalize()
}
