//! From decimal costs to whole units that are to be minimised, and back.

use super::sense::Sense;
use num_integer::Integer;
use rust_decimal::Decimal;

/// A cost of `n` in the search is a total of `(n - offset) * unit` in the last of `places`
/// decimal places.
#[derive(Clone, Copy)]
pub struct Scale {
    pub offset: i128,
    /// The decimal places that the costs were rounded to, if they had to be.
    pub rounded_to: Option<u32>,
    /// The costs' greatest common divisor, negated when maximising. The search rounds its bounds
    /// up to whole numbers, so the larger the unit, the more it prunes.
    unit: i128,
    places: u32,
    keeps_zeros: bool,
    /// No total is outside these: the sums of the negative costs, and of the positive ones.
    least: i128,
    most: i128,
}

impl Scale {
    pub const IDENTITY: Self = Self {
        offset: 0,
        rounded_to: None,
        unit: 1,
        places: 0,
        keeps_zeros: true,
        least: 0,
        most: u64::MAX as i128,
    };

    /// The scale without an offset, and each cost in its units. `None` if a total might have more
    /// digits than a [`Decimal`] holds. Given a cost's place, `times` says how often one total may have it.
    pub fn of(
        costs: &[Decimal],
        times: impl Fn(usize) -> u32,
        sense: Sense,
    ) -> Option<(Self, Vec<i128>)> {
        let not_free = || costs.iter().filter(|cost| !cost.is_zero());
        let typed = not_free().map(Decimal::scale).max().unwrap_or(0);
        let keeps_zeros = not_free().all(|cost| cost.scale() == typed);
        let places = match keeps_zeros {
            true => typed,
            false => not_free().map(|cost| cost.normalize().scale()).max().unwrap_or(0),
        };
        let whole = |cost: &Decimal| {
            let cost = cost.normalize();
            cost.mantissa().checked_mul(10i128.pow(places - cost.scale()))
        };
        let mut units: Vec<_> = costs.iter().map(whole).collect::<Option<_>>()?;
        let sum = |part: fn(i128, i128) -> i128| {
            let sum = units.iter().enumerate().try_fold(0i128, |sum, (place, &cost)| {
                sum.checked_add(part(cost, 0).checked_mul(times(place).into())?)
            })?;
            Decimal::try_from_i128_with_scale(sum, places).ok().map(|_| sum)
        };
        let (least, most) = (sum(i128::min)?, sum(i128::max)?);
        let divisor = units.iter().fold(0, |divisor, cost| cost.gcd(&divisor)).max(1);
        let unit = if sense == Sense::Maximise { -divisor } else { divisor };
        units.iter_mut().for_each(|cost| *cost /= unit);
        Some((Self { offset: 0, rounded_to: None, unit, places, keeps_zeros, least, most }, units))
    }

    pub fn total(&self, cost: u64) -> Decimal {
        let total = i128::from(cost).saturating_sub(self.offset).saturating_mul(self.unit);
        // Only a bound can lie outside the range of totals, and it is still valid when clamped.
        let total = Decimal::from_i128_with_scale(total.clamp(self.least, self.most), self.places);
        // A unit with this many digits is a rounded fraction. Round the total back, so that three
        // thirds make 1.
        if self.places >= 18 && self.unit.abs() >= 10i128.pow(17) {
            return total.round_sf(16).unwrap_or(total).normalize();
        }
        if self.keeps_zeros && self.rounded_to.is_none() { total } else { total.normalize() }
    }
}
