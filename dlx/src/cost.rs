//! The cost that a solution has to beat.

/// A solution is wanted only if it costs less than the bar. It is wider than a cost, so that there
/// can be a bar above every cost.
pub(crate) type Bar = u128;

/// The bar while any solution will do. Subtracting costs from it leaves it above every cost.
pub(crate) const NO_BAR: Bar = 1 << 126;

#[inline]
pub(crate) fn is_above_all(bar: Bar) -> bool {
    bar > u64::MAX.into()
}
