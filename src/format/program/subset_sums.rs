//! The sums of subsets that lie nearest to a limit, by meeting in the middle.

/// No subset has a sum between these two.
#[derive(Clone, Copy)]
pub struct Gap {
    /// The greatest sum that is within the limit.
    pub within: i128,
    /// The least sum that is beyond it.
    pub beyond: i128,
}

/// The gap at a `limit` that is from 0 and below the total of the `sizes`, which are positive.
/// `None` if it takes more than `effort` partial sums to find.
pub fn gap_at(limit: i128, sizes: &[i128], mut effort: usize) -> Option<Gap> {
    let total: i128 = sizes.iter().sum();
    if limit > total / 2 {
        // Work on the complement, because fewer subsets fit under its limit.
        let left_out = gap_at(total - limit - 1, sizes, effort)?;
        return Some(Gap { within: total - left_out.beyond, beyond: total - left_out.within });
    }
    let (first, second) = sizes.split_at(sizes.len() / 2);
    let first = sums_to_just_beyond(limit, first, &mut effort)?;
    let second = sums_to_just_beyond(limit, second, &mut effort)?;
    let mut gap = Gap { within: 0, beyond: total };
    for sum in first {
        let (fitting, others) = second.split_at(second.partition_point(|it| sum + it <= limit));
        gap.within = fitting.last().map_or(gap.within, |it| gap.within.max(sum + it));
        gap.beyond = others.first().map_or(gap.beyond, |it| gap.beyond.min(sum + it));
    }
    Some(gap)
}

/// The distinct sums in rising order, up to the first that is beyond the limit.
fn sums_to_just_beyond(limit: i128, sizes: &[i128], effort: &mut usize) -> Option<Vec<i128>> {
    let mut sums = vec![0];
    for size in sizes {
        let count = sums.len();
        *effort = effort.checked_sub(count)?;
        sums.extend_from_within(..);
        sums[count..].iter_mut().for_each(|sum| *sum += size);
        sums.sort();
        sums.dedup();
        sums.truncate(sums.partition_point(|&sum| sum <= limit) + 1);
    }
    Some(sums)
}
