//! Bringing the residue to a subproblem.
//!
//! Each change of the subproblem's path gets a level of its own. So the changes that it shares with
//! the last subproblem stay in place, and only the rest are undone and made.

use super::Search;
use super::frame::Frame;
use super::strategy::Strategy;
use super::subproblem::Subproblem;
use crate::branching::Fork;
use crate::filter::{Advice, FilterRequest, Policies};
use crate::kernel::{Candidate, Residue, Verdict};
use crate::path::{Change, Path};

impl<'a> Search<'a> {
    /// Abandons the current subproblem and starts on this one. If its path's options clash, there
    /// is nothing to search, and [`Self::is_busy`] is false.
    pub fn load(&mut self, subproblem: &Subproblem, strategy: &Strategy) {
        self.abandon();
        self.brancher.set(&self.residue.plan, &strategy.branching);
        self.filters.set_policies(&self.residue, strategy.policies);
        self.filters.set_seed(strategy.branching.order.seed);
        self.filters.relaxation.begin(subproblem.warm_start.as_ref());
        self.residue.spend(super::NODE_EFFORT);
        if self.walk_to(&subproblem.path) {
            self.residue.spend(self.residue.taken().len() as u64 / 4);
            let spent = self.residue.plan.matrix.total_cost(self.residue.taken());
            let root = self.frame(Fork::Root, 0..0, 0, spent, subproblem.lower_bound);
            self.frames.push(Frame { branches: 1, end: 1, ..root });
        }
    }

    /// Leaves the subproblem unfinished.
    pub fn abandon(&mut self) {
        while !self.frames.is_empty() {
            self.pop_frame();
        }
    }

    /// Makes the residue that of `path`. Returns false if a change clashes with those before it.
    fn walk_to(&mut self, path: &Path) -> bool {
        let kept = path.common_start(&self.loaded.path).len();
        self.residue.rewind(self.mark_of_path);
        while self.loaded.marks.len() > kept {
            self.undo_change();
        }
        let mut missing: Vec<_> =
            std::iter::successors(Some(path), |path| Some(path.split_last()?.0))
                .take(path.len() - kept)
                .collect();
        let mut is_sound = true;
        while is_sound && let Some(next) = missing.pop() {
            self.loaded.marks.push(self.residue.mark());
            self.loaded.path = next.clone();
            self.residue.push();
            let (_, change) = next.split_last().expect("it is longer than the part that is kept");
            is_sound = self.make_change(change);
            if !is_sound {
                self.undo_change();
            }
        }
        self.mark_of_path = self.residue.mark();
        is_sound
    }

    fn undo_change(&mut self) {
        let mark = self.loaded.marks.pop().expect("a change was made");
        let before = self.loaded.path.split_last().expect("a change was made").0.clone();
        self.loaded.path = before;
        self.residue.pop();
        self.residue.rewind(mark);
    }

    fn make_change(&mut self, change: &Change) -> bool {
        let residue = &mut self.residue;
        residue.spend(change.ruled_out.len() as u64);
        for handle in change.ruled_out.iter().map(|&option| Candidate::at_root(option).handle) {
            if residue.is_live(handle) {
                residue.rule_out(handle);
            }
        }
        let mut absent = Vec::new();
        for &option in &change.taken {
            let handle = Candidate::at_root(option).handle;
            if residue.is_starved() {
                return false;
            } else if residue.plan.matrix.is_fine(option) {
                // The kernel takes it again when it closes the item.
            } else if !residue.is_live(handle) {
                absent.push(option);
            } else {
                residue.take(handle);
            }
        }
        // An option that is not live clashes, unless it has been taken already.
        if !absent.is_empty() {
            let taken: hashbrown::HashSet<_> = residue.taken().iter().copied().collect();
            residue.spend(4 * taken.len() as u64);
            if !absent.iter().all(|option| taken.contains(option)) {
                return false;
            }
        }
        if !change.settled.is_empty() {
            residue.settle(&change.settled);
        }
        true
    }

    /// Propagates a subproblem, runs the filters that `policies` ask for at a root, and calls
    /// `look` on the result. Returns `None` if the residue is dead.
    pub fn simplify<R>(
        &mut self,
        path: &Path,
        policies: Policies,
        look: impl FnOnce(&mut Residue<'a>, Verdict, &mut Advice) -> R,
    ) -> Option<R> {
        self.load(&path.clone().into(), &Strategy { policies, ..Strategy::default() });
        self.frames.pop()?;
        self.residue.push();
        let mut verdict = self.residue.examine();
        self.filters.advice.is_exact = false;
        if verdict == Verdict::Open {
            let request = FilterRequest {
                depth: 1,
                is_first: true,
                ahead: f32::INFINITY,
                cutoff: None,
                allowance: None,
            };
            verdict =
                self.filters.apply(&mut self.residue, request, |_, _, _| true).unwrap_or(verdict);
        }
        let result = (verdict != Verdict::Dead)
            .then(|| look(&mut self.residue, verdict, &mut self.filters.advice));
        self.residue.pop();
        result
    }
}
