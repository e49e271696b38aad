//! A sum of binomial coefficients: the number of subsets whose sizes are in a range. The numbers
//! can be huge, so the sum can pause and resume.

use num_bigint::BigUint;
use std::ops::RangeInclusive;

/// Up to this size, the first term is quicker to reach by the recurrence than by its prime factors.
const MOST_STEPS: u32 = 256;

/// Up to this many factors are multiplied in a simple loop, since their product is still short.
const SHORT_PRODUCT: usize = 32;

pub(crate) struct BinomialSum {
    things: u32,
    sizes: RangeInclusive<u32>,
    /// The next size to add. `term` is the number of subsets of that size.
    size: u32,
    term: BigUint,
    sum: BigUint,
}

impl BinomialSum {
    /// No size may be above `things`.
    pub fn new(things: u32, sizes: RangeInclusive<u32>) -> Self {
        Self { things, sizes, size: 0, term: 1u8.into(), sum: BigUint::ZERO }
    }

    /// Whether this is the sum that [`Self::new`] would begin with these arguments.
    pub fn is_of(&self, things: u32, sizes: RangeInclusive<u32>) -> bool {
        self.things == things && self.sizes == sizes
    }

    /// Adds terms until about `allowance` of effort is spent, and returns the effort.
    pub fn advance(&mut self, allowance: u64) -> u64 {
        let least = *self.sizes.start();
        let mut effort = 0;
        if self.size == 0 && least > MOST_STEPS {
            self.size = least;
            self.term = binomial(self.things, least);
            effort += 10 * u64::from(self.things);
        }
        while self.size <= *self.sizes.end() && effort < allowance {
            if self.size >= least {
                self.sum += &self.term;
            }
            self.term *= self.things - self.size;
            self.size += 1;
            self.term /= self.size;
            effort += 40 + self.term.bits() / 16;
        }
        effort
    }

    /// The sum, or itself if there are terms left.
    pub fn finish(self) -> Result<BigUint, Self> {
        if self.size > *self.sizes.end() { Ok(self.sum) } else { Err(self) }
    }
}

/// One binomial coefficient, as a product of prime powers. Legendre's formula gives the exponents.
fn binomial(things: u32, size: u32) -> BigUint {
    let mut is_composite = vec![false; things as usize + 1];
    let mut powers = Vec::new();
    for prime in 2..=things {
        if !is_composite[prime as usize] {
            is_composite.iter_mut().step_by(prime as usize).for_each(|it| *it = true);
            let in_factorial = |number: u32| -> u32 {
                std::iter::successors(Some(number / prime), |&it| (it > 0).then(|| it / prime))
                    .sum()
            };
            let exponent = in_factorial(things) - in_factorial(size) - in_factorial(things - size);
            powers.extend((exponent > 0).then(|| prime.pow(exponent)));
        }
    }
    product(&powers)
}

/// Multiplies by halves, since two numbers of equal length multiply much faster than one long
/// number by many short ones.
fn product(factors: &[u32]) -> BigUint {
    if factors.len() <= SHORT_PRODUCT {
        return factors.iter().product();
    }
    let (first, second) = factors.split_at(factors.len() / 2);
    product(first) * product(second)
}
