//! An exact count that allocates only once it is beyond 128 bits.

use num_bigint::BigUint;
use std::ops::{AddAssign, Mul};

/// Its value is `small + big`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Count {
    small: u128,
    big: BigUint,
}

impl Count {
    pub fn is_zero(&self) -> bool {
        self.small == 0 && self.is_small()
    }

    #[inline]
    fn is_small(&self) -> bool {
        self.big == BigUint::ZERO
    }

    pub fn heap_bytes(&self) -> usize {
        self.big.bits() as usize / 8
    }

    pub fn to_big(&self) -> BigUint {
        &self.big + self.small
    }

    /// Infinite if it is beyond `f64`.
    pub fn to_f64(&self) -> f64 {
        let big = self.big.iter_u64_digits().rev();
        big.fold(0.0, |high, word| high * 2f64.powi(64) + word as f64) + self.small as f64
    }

    pub fn write_words(&self, into: &mut Vec<u64>) {
        if self.is_small() {
            into.push(self.small as u64);
            into.extend(Some((self.small >> 64) as u64).filter(|&high| high != 0));
        } else {
            into.extend(self.to_big().iter_u64_digits());
        }
    }

    pub fn from_words(words: &[u64]) -> Self {
        if words.len() <= 2 {
            let small = words.iter().rev().fold(0, |high, &word| high << 64 | u128::from(word));
            return Self { small, big: BigUint::ZERO };
        }
        let halves = words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
        Self { small: 0, big: BigUint::new(halves.collect()) }
    }
}

impl From<BigUint> for Count {
    fn from(big: BigUint) -> Self {
        u128::try_from(&big).map_or(Self { small: 0, big }, Self::from)
    }
}

impl From<u128> for Count {
    #[inline]
    fn from(small: u128) -> Self {
        Self { small, big: BigUint::ZERO }
    }
}

impl AddAssign<u128> for Count {
    #[inline]
    fn add_assign(&mut self, more: u128) {
        match self.small.checked_add(more) {
            Some(sum) => self.small = sum,
            None => self.big += more,
        }
    }
}

impl AddAssign for Count {
    #[inline]
    fn add_assign(&mut self, more: Self) {
        *self += more.small;
        if self.is_small() {
            self.big = more.big;
        } else {
            self.big += more.big;
        }
    }
}

impl Mul for &Count {
    type Output = Count;

    fn mul(self, other: Self) -> Count {
        match self.small.checked_mul(other.small) {
            Some(small) if self.is_small() && other.is_small() => small.into(),
            _ => Count { small: 0, big: self.to_big() * other.to_big() },
        }
    }
}
