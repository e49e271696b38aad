//! A number of a linear program: a fraction where the file shows which, and otherwise a double.

use crate::cost::{self, fraction};
use dlx::Decimal;
use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedMul};
use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Sub};

/// From this size a number is infinite, as it is to MIP solvers.
const INFINITE_SIZE: f64 = 1e20;
/// With fewer places, a long number is an amount such as `1234567.89`.
const PLACES_OF_A_DOUBLE: u32 = 7;
/// A long decimal that cancels down to this, as `12.0078125` does, was not rounded.
const SMALL_DENOMINATOR: i128 = 100_000;
/// The most and the least that a written double is taken to be off by, as shares of its size.
const MOST_ERROR: f64 = 1e-11;
const LEAST_ERROR: f64 = 4.0 * f64::EPSILON;

#[derive(Clone, Copy, Debug)]
pub enum Number {
    Exact(Ratio<i128>),
    /// A double that is near no simple fraction, or an infinity. What was meant is within `error`.
    Approximate {
        value: f64,
        error: f64,
    },
}

use Number::{Approximate, Exact};

impl Number {
    pub const ZERO: Self = Self::whole(0);
    pub const ONE: Self = Self::whole(1);
    pub const INFINITY: Self = Approximate { value: f64::INFINITY, error: 0.0 };

    pub const fn whole(number: i128) -> Self {
        Exact(Ratio::new_raw(number, 1))
    }

    /// What the word stands for, if it is a number.
    pub fn parse(word: &str) -> Option<Self> {
        if let Some(fraction) = short_decimal(word) {
            return Some(Exact(fraction));
        }
        let double = word.parse::<f64>().ok().filter(|double| !double.is_nan())?;
        if double.abs() >= INFINITE_SIZE {
            return Some(if double < 0.0 { -Self::INFINITY } else { Self::INFINITY });
        }
        let written = cost::exact_number(word).or_else(|| nearest_decimal(double))?.normalize();
        let meant = fraction::meant(written);
        let is_arbitrary = fraction::is_long(written)
            && written.scale() >= PLACES_OF_A_DOUBLE
            && *meant.denom() > SMALL_DENOMINATOR
            && meant == fraction::exact(written);
        if !is_arbitrary {
            return Some(Exact(meant));
        }
        let last_place = 0.1f64.powi(written.scale() as i32);
        let error = last_place.clamp(LEAST_ERROR * double.abs(), MOST_ERROR * double.abs());
        Some(Approximate { value: double, error })
    }

    pub fn as_fraction(self) -> Option<Ratio<i128>> {
        match self {
            Exact(fraction) => Some(fraction),
            Approximate { .. } => None,
        }
    }

    pub fn as_whole(self) -> Option<i128> {
        self.as_fraction().filter(|it| *it.denom() == 1).map(|it| *it.numer())
    }

    pub fn to_f64(self) -> f64 {
        match self {
            Exact(fraction) => *fraction.numer() as f64 / *fraction.denom() as f64,
            Approximate { value, .. } => value,
        }
    }

    /// The nearest decimal, without trailing zeros; `None` if the number is too large for one.
    pub fn to_decimal(self) -> Option<Decimal> {
        let decimal = |whole: &i128| Decimal::try_from_i128_with_scale(*whole, 0).ok();
        if let Some(whole) = self.as_whole() {
            return decimal(&whole);
        }
        let quotient = |it: Ratio<i128>| decimal(it.numer())?.checked_div(decimal(it.denom())?);
        let nearest = self.as_fraction().and_then(quotient);
        nearest.or_else(|| nearest_decimal(self.to_f64())).map(|it| it.normalize())
    }

    /// How far `to_f64` may be from what was meant.
    pub fn error(self) -> f64 {
        match self {
            Exact(_) => f64::EPSILON * self.to_f64().abs(),
            Approximate { error, .. } => error,
        }
    }

    pub fn is_zero(self) -> bool {
        match self {
            Exact(fraction) => *fraction.numer() == 0,
            Approximate { value, .. } => value == 0.0,
        }
    }

    pub fn is_finite(self) -> bool {
        !matches!(self, Approximate { value, .. } if value.is_infinite())
    }

    /// Whether it is a finite number that is not known exactly.
    pub fn is_inexact(self) -> bool {
        matches!(self, Approximate { value, .. } if value.is_finite())
    }

    /// The number, or 0 if it is what `0.1 + 0.2 - 0.3` leaves beside numbers up to `largest`.
    pub fn without_noise(self, largest: f64) -> Self {
        if self.as_whole().is_some() {
            return self;
        }
        let share = if self.is_inexact() { 1e-12 } else { LEAST_ERROR };
        if self.to_f64().abs() < share * largest.min(1.0) { Self::ZERO } else { self }
    }

    /// The greatest whole number that it may reach. An infinity gives the end of `i128`.
    pub fn floor(self) -> i128 {
        match self {
            Exact(fraction) => fraction.numer().div_euclid(*fraction.denom()),
            Approximate { value, error } => (value + error).floor() as i128,
        }
    }

    pub fn abs(self) -> Self {
        if self < Self::ZERO { -self } else { self }
    }

    pub fn min(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    pub fn max(self, other: Self) -> Self {
        if other > self { other } else { self }
    }

    /// The result of an operation on doubles, whose operands have brought in `error`.
    fn computed(value: f64, error: f64) -> Self {
        let error = if value.is_finite() { error + f64::EPSILON * value.abs() } else { 0.0 };
        Approximate { value, error }
    }

    /// The result of an operation on fractions, unless it overflows, or would when it is negated.
    fn exactly(
        self,
        other: Self,
        operation: impl Fn(&Ratio<i128>, &Ratio<i128>) -> Option<Ratio<i128>>,
    ) -> Option<Self> {
        let result = operation(&self.as_fraction()?, &other.as_fraction()?)?;
        (*result.numer() != i128::MIN).then_some(Exact(result))
    }
}

/// Most numbers are like `1` or `-2.5`, and need no more than this.
fn short_decimal(word: &str) -> Option<Ratio<i128>> {
    if let Ok(whole) = word.parse::<i64>() {
        return Some(Ratio::new_raw(whole.into(), 1));
    }
    let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
    let (whole, places) = digits.split_once('.')?;
    if !(1..fraction::LONG as usize).contains(&(whole.len() + places.len())) {
        return None;
    }
    let append =
        |number: i32, byte: u8| byte.is_ascii_digit().then(|| number * 10 + i32::from(byte - b'0'));
    let size = whole.bytes().chain(places.bytes()).try_fold(0, append)?;
    let signed = if word.starts_with('-') { -size } else { size };
    let reduced = Ratio::new(signed, 10i32.pow(places.len() as u32));
    Some(Ratio::new_raw((*reduced.numer()).into(), (*reduced.denom()).into()))
}

fn nearest_decimal(double: f64) -> Option<Decimal> {
    let shortest = Decimal::from_str_exact(&double.to_string());
    shortest.or_else(|_| Decimal::from_str_exact(&format!("{double:.28}"))).ok()
}

impl Default for Number {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Neg for Number {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Exact(fraction) => Exact(-fraction),
            Approximate { value, error } => Approximate { value: -value, error },
        }
    }
}

/// An infinity on the left stays as it is, so that a missing limit can be shifted by anything.
impl Add for Number {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        if other.is_zero() || !self.is_finite() {
            return self;
        } else if self.is_zero() {
            return other;
        }
        self.exactly(other, Ratio::checked_add).unwrap_or_else(|| {
            Self::computed(self.to_f64() + other.to_f64(), self.error() + other.error())
        })
    }
}

impl Sub for Number {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Number {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        if self.is_zero() || other.is_zero() {
            return Self::ZERO;
        } else if other.as_whole() == Some(1) {
            return self;
        }
        self.exactly(other, Ratio::checked_mul).unwrap_or_else(|| {
            let error = self.error() * other.to_f64().abs() + other.error() * self.to_f64().abs();
            Self::computed(self.to_f64() * other.to_f64(), error)
        })
    }
}

/// The divisor must not be 0.
impl Div for Number {
    type Output = Self;

    fn div(self, divisor: Self) -> Self {
        let reciprocal = match divisor {
            Exact(fraction) => Exact(fraction.recip()),
            Approximate { value, error } => Self::computed(value.recip(), error / value / value),
        };
        self.mul(reciprocal)
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Exact(one), Exact(other)) => one.partial_cmp(other),
            _ => self.to_f64().partial_cmp(&other.to_f64()),
        }
    }
}

/// A decimal, or a fraction such as `1/3` where no decimal is exact.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.to_decimal()) {
            (Exact(it), Some(decimal)) if *it.denom() == 1 || fraction::exact(decimal) == *it => {
                decimal.fmt(f)
            }
            (Exact(fraction), _) => fraction.fmt(f),
            (Approximate { value, .. }, _) => value.fmt(f),
        }
    }
}
