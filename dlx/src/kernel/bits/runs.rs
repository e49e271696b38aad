//! Translating a set of options from a table's numbering to the problem's, for the memo's keys.
//!
//! Options that are consecutive in both numberings are moved as one *run*. A sweep leaves the part
//! of the problem ahead of it untouched, so runs are long just where the memo is busiest.

/// Consecutive bits that lie within one word in each numbering.
struct BitRun {
    from: u32,
    to: u32,
    mask: u64,
}

#[derive(Default)]
pub(super) struct Runs(Vec<BitRun>);

impl Runs {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Builds the runs that map bit `i` to the `i`th of `targets`.
    pub fn extend(&mut self, targets: impl Iterator<Item = u32>) {
        for (from, to) in (0u32..).zip(targets) {
            match self.0.last_mut() {
                Some(run) if from % 64 != 0 && to % 64 != 0 && to - run.to == from - run.from => {
                    run.mask = run.mask << 1 | 1;
                }
                _ => self.0.push(BitRun { from, to, mask: 1 }),
            }
        }
    }

    /// Makes `target` the image of `source`.
    pub fn scatter(&self, source: &[u64], target: &mut [u64]) {
        target.fill(0);
        for &BitRun { from, to, mask } in &self.0 {
            target[to as usize / 64] |=
                (source[from as usize / 64] >> (from % 64) & mask) << (to % 64);
        }
    }
}
