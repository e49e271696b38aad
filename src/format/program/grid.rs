//! A constraint's coefficients as whole multiples of one unit.

use super::model::{Term, largest_size};
use super::number::Number;
use num_integer::Integer;
use num_rational::Ratio;

/// No multiple is larger, so that their sums are far from overflowing.
const LARGEST_MULTIPLE: i128 = 1 << 80;

pub struct Lattice {
    pub unit: Number,
    /// One for each term.
    pub multiples: Vec<i128>,
    /// How far a sum of the multiples may be from what was meant, in the constraint's own terms.
    pub error: f64,
}

impl Lattice {
    /// With the largest unit that divides the coefficients and `also`. `None` if one of them is
    /// not exact, or if that unit is too fine.
    pub fn exact(terms: &[Term], also: &[Number]) -> Option<Self> {
        let numbers = || terms.iter().map(|term| term.coefficient).chain(also.iter().copied());
        let mut denominator = 1i128;
        for number in numbers() {
            let own = *number.as_fraction()?.denom();
            if denominator % own != 0 {
                denominator = denominator.checked_mul(own / own.gcd(&denominator))?;
            }
        }
        let multiple = |number: Number| {
            let fraction = number.as_fraction()?;
            let multiple = fraction.numer().checked_mul(denominator / fraction.denom())?;
            (-LARGEST_MULTIPLE..=LARGEST_MULTIPLE).contains(&multiple).then_some(multiple)
        };
        let mut multiples = numbers().map(multiple).collect::<Option<Vec<_>>>()?;
        let divisor = reduce(&mut multiples);
        multiples.truncate(terms.len());
        Some(Self { unit: Number::Exact(Ratio::new(divisor, denominator)), multiples, error: 0.0 })
    }

    /// With a unit far finer than the errors of the coefficients. `None` if those errors are so
    /// large that they might hide a whole term.
    pub fn approximate(terms: &[Term]) -> Option<Self> {
        let coefficients = || terms.iter().map(|term| term.coefficient);
        let error: f64 = coefficients().map(Number::error).sum();
        if coefficients().any(|it| it.to_f64().abs() < 1000.0 * error) {
            return None;
        }
        // The unit is a power of two, because dividing a double by one is exact.
        let fine = (largest_size(coefficients()) / LARGEST_MULTIPLE as f64).log2().ceil().exp2();
        let mut multiples = Vec::from_iter(coefficients().map(|it| (it.to_f64() / fine) as i128));
        let value = fine * reduce(&mut multiples) as f64;
        Some(Self { unit: Number::Approximate { value, error: 0.0 }, multiples, error })
    }

    pub fn negate(&mut self) {
        self.multiples.iter_mut().for_each(|multiple| *multiple = -*multiple);
    }
}

/// Divides the numbers by their greatest common divisor, and returns it.
fn reduce(numbers: &mut [i128]) -> i128 {
    let mut divisor = 0;
    for number in &*numbers {
        divisor = number.gcd(&divisor);
        if divisor == 1 {
            return 1;
        }
    }
    let divisor = divisor.max(1);
    numbers.iter_mut().for_each(|number| *number /= divisor);
    divisor
}
