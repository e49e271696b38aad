//! The number of subsets whose sizes are in a range, worked out a stretch at a time.

use num_bigint::BigUint;
use std::ops::RangeInclusive;

/// Up to this size, a first term is quicker to reach step by step than by its prime factors.
const MOST_STEPS: u32 = 256;

pub(crate) struct BinomialSum {
    things: u32,
    sizes: RangeInclusive<u32>,
    /// The subsets of this size number `term`, and are not yet in the sum.
    size: u32,
    term: BigUint,
    sum: BigUint,
}

impl BinomialSum {
    /// No size may be above `things`.
    pub fn new(things: u32, sizes: RangeInclusive<u32>) -> Self {
        Self { things, sizes, size: 0, term: 1u8.into(), sum: BigUint::ZERO }
    }

    pub fn is_of(&self, things: u32, sizes: RangeInclusive<u32>) -> bool {
        self.things == things && self.sizes == sizes
    }

    /// Adds terms for about this effort, and returns what it took.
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

/// As a product of powers of primes, whose exponents come from Legendre's formula.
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

/// By halves, since long numbers of one length multiply far quicker than one long and many short.
fn product(factors: &[u32]) -> BigUint {
    if factors.len() <= 32 {
        return factors.iter().product();
    }
    let (first, second) = factors.split_at(factors.len() / 2);
    product(first) * product(second)
}
