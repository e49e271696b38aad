//! Costs that are fractions, as the decimals that the engine adds.
//!
//! No decimal is a third, and to round each cost alone would rank three thirds before 1. So only
//! the costs' common unit is rounded, and each cost is its exact multiple of that.

use super::parse::fits;
use dlx::Decimal;
use num_integer::Integer;
use num_rational::Ratio;

/// The digits of a rounded unit. They are more than a double's, and leave room for large totals.
/// [`dlx::Objective::total`] knows a rounded unit by so many digits, and rounds its totals back.
const UNIT_DIGITS: u32 = 18;
const LARGEST_DENOMINATOR: i128 = 1_000_000_000;

pub struct CommonUnit {
    /// The least common one, if the costs are all fractions and some are no decimals.
    denominator: Option<i128>,
}

impl CommonUnit {
    /// A cost is `None` if it is no exact fraction.
    pub fn of(mut costs: impl Iterator<Item = Option<Ratio<i128>>>) -> Self {
        let denominator = costs.try_fold(1, |common: i128, cost| {
            let own = Some(*cost?.denom()).filter(|&it| it <= LARGEST_DENOMINATOR)?;
            Some(if own == 1 { common } else { common.lcm(&own) })
                .filter(|&it| it <= LARGEST_DENOMINATOR)
        });
        let is_decimal = |denominator: i128| 10i128.pow(Decimal::MAX_SCALE) % denominator == 0;
        Self { denominator: denominator.filter(|&it| !is_decimal(it)) }
    }

    /// One of the costs as a decimal, given its exact `fraction` and its `nearest` decimal.
    pub fn decimal(
        &self,
        fraction: Option<Ratio<i128>>,
        nearest: Option<Decimal>,
    ) -> Result<Decimal, String> {
        let decimal = fraction.and_then(|it| self.multiple_of_unit(it)).or(nearest);
        let decimal = decimal.filter(|&it| fits(it));
        decimal.ok_or_else(|| format!("a cost is too large: the limit is {}", u64::MAX))
    }

    fn multiple_of_unit(&self, cost: Ratio<i128>) -> Option<Decimal> {
        let denominator = self.denominator?;
        let places = UNIT_DIGITS + denominator.ilog10();
        let unit = (10i128.pow(places) + denominator / 2) / denominator;
        let multiple = cost
            .numer()
            .checked_mul(denominator / cost.denom())
            .filter(|_| denominator % cost.denom() == 0)?;
        let decimal = Decimal::try_from_i128_with_scale(multiple.checked_mul(unit)?, places);
        Some(decimal.ok()?.normalize())
    }
}
