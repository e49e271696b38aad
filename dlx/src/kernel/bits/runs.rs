//! From a table's numbering back to the problem's, a run of neighbours at a time. A sweep leaves the
//! part of the problem ahead of it whole, so there are few runs where the memo is busiest.

/// Bits that are neighbours in one word of each numbering.
struct Run {
    from: u32,
    to: u32,
    mask: u64,
}

#[derive(Default)]
pub(super) struct Runs(Vec<Run>);

impl Runs {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Maps the bits from 0 on to the bits `targets`.
    pub fn extend(&mut self, targets: impl Iterator<Item = u32>) {
        for (from, to) in (0u32..).zip(targets) {
            match self.0.last_mut() {
                Some(run) if from % 64 != 0 && to % 64 != 0 && to - run.to == from - run.from => {
                    run.mask = run.mask << 1 | 1;
                }
                _ => self.0.push(Run { from, to, mask: 1 }),
            }
        }
    }

    pub fn scatter(&self, source: &[u64], target: &mut [u64]) {
        target.fill(0);
        for &Run { from, to, mask } in &self.0 {
            target[to as usize / 64] |=
                (source[from as usize / 64] >> (from % 64) & mask) << (to % 64);
        }
    }
}
