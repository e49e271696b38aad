//! The cost that a solution has to beat.

/// A solution is wanted only if it costs less than the cutoff, which is usually the incumbent's
/// cost. The type is wider than a cost, so that a cutoff can be above every cost.
pub(crate) type Cutoff = u128;

/// The cutoff while any solution will do. Subtracting costs from it leaves it above every cost.
pub(crate) const NO_CUTOFF: Cutoff = 1 << 126;

#[inline]
pub(crate) fn is_above_all(cutoff: Cutoff) -> bool {
    cutoff > u64::MAX.into()
}
