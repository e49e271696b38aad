//! The values that a variable or a constraint's sum may take.

use super::number::Number;
use std::fmt;
use std::ops::Neg;

/// A lower and an upper limit, either of which may be infinite.
#[derive(Clone, Copy, PartialEq)]
pub struct Limits {
    pub least: Number,
    pub most: Number,
}

impl Limits {
    pub const BINARY: Self = Self { least: Number::ZERO, most: Number::ONE };
    pub const FROM_ZERO: Self = Self { least: Number::ZERO, most: Number::INFINITY };
    pub const ANY: Self = Self {
        least: Number::Approximate { value: f64::NEG_INFINITY, error: 0.0 },
        most: Number::INFINITY,
    };

    pub fn exactly(value: Number) -> Self {
        Self { least: value, most: value }
    }

    /// The one value that they allow, if they allow only one.
    pub fn only_value(self) -> Option<Number> {
        (self.least == self.most && self.least.is_finite()).then_some(self.least)
    }

    pub fn is_empty(self) -> bool {
        self.least > self.most || self.least == Number::INFINITY || self.most == -Number::INFINITY
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.min(other.most) }
    }

    /// The limits of a value within these, times a `factor` that is not 0.
    pub fn times(self, factor: Number) -> Self {
        let size = factor.abs();
        let scaled = Self { least: self.least * size, most: self.most * size };
        if factor < Number::ZERO { -scaled } else { scaled }
    }

    /// The limits of the rest of a sum within these, where one term is free within `term`.
    pub fn without(self, term: Self) -> Self {
        Self { least: self.least - term.most, most: self.most - term.least }
    }

    pub fn without_noise(self, largest: f64) -> Self {
        Self { least: self.least.without_noise(largest), most: self.most.without_noise(largest) }
    }
}

impl Neg for Limits {
    type Output = Self;

    fn neg(self) -> Self {
        Self { least: -self.most, most: -self.least }
    }
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { least, most } = *self;
        match (least == -Number::INFINITY, most == Number::INFINITY) {
            _ if least == most => write!(f, "exactly {least}"),
            (true, true) => write!(f, "any number"),
            (true, false) => write!(f, "at most {most}"),
            (false, true) => write!(f, "at least {least}"),
            (false, false) => write!(f, "from {least} to {most}"),
        }
    }
}
