//! Choosing the item to branch on, from the ring of open items.

use super::super::{Branching, Journal, Rule};
use super::{Column, Links, Undo};
use crate::problem::{ItemId, Matrix};

/// With more open items than this, a scan of all of them at every node would be quadratic.
const LONGEST_SCAN: usize = 4096;

impl Links<'_> {
    pub(super) fn ring(&self) -> impl Iterator<Item = u32> {
        let root = self.heads() as u32;
        let next = move |&item: &u32| Some(self.columns[item as usize].next);
        std::iter::successors(next(&root), next).take_while(move |&item| item != root)
    }

    pub(super) fn choose(&self, matrix: &Matrix, journal: &mut Journal) -> u32 {
        if journal.strategy.rule() == Rule::Sweep {
            return self.columns[self.heads()].next;
        }
        if self.open_count <= LONGEST_SCAN {
            return self.fewest_ways(self.ring(), journal);
        }
        // Counts have fallen only where options were just hidden.
        let recent = self.trail.iter().rev().take(LONGEST_SCAN / 4).filter_map(|undo| match undo {
            Undo::Hidden(option) => Some(matrix.items_of(*option).map(|item| item.0)),
            _ => None,
        });
        let touched = recent.flatten().filter(|&item| self.columns[item as usize].need >= 0);
        self.fewest_ways(self.ring().take(LONGEST_SCAN / 16).chain(touched), journal)
    }

    #[inline]
    fn fewest_ways(&self, items: impl Iterator<Item = u32>, journal: &mut Journal) -> u32 {
        let weights = Some(&journal.strategy).filter(|it| it.rule() == Rule::Weights);
        let (mut best, mut seen) = ((0, 0), 0);
        for item in items {
            seen += 1;
            let Column { len, need, .. } = self.columns[item as usize];
            let rating = Branching::rating(len as u32, need as u32);
            let merit = weights.map_or(!rating, |weights| weights.merit(ItemId(item), rating));
            if merit > best.0 {
                best = (merit, item);
                if rating <= 2 && weights.is_none() {
                    break;
                }
            }
        }
        journal.effort += 3 * seen;
        best.1
    }
}
