//! Why there is no solution: a minimal set of items whose rules cannot all hold. This is a minimal
//! unsatisfiable subset (MUS), found by deletion with clause-set refinement.
//!
//! Once the whole problem is refuted, rules are dropped for as long as the rest have no solution.
//! Each such *check* is an ordinary search of a smaller problem. Where the linear relaxation or parity
//! refutes the rules, it also says which of them it used, and all others go at once.
//!
//! A minimal set need not be a small one. So the search then looks for others among the remaining
//! rules, for about as long again, and keeps the smallest.

mod conflict;
mod parity;
mod rotation;
mod rules;
mod shortage;
mod shrinking;

pub use conflict::{Conflict, Parity, Shortage};

use crate::outcome::{Outcome, SearchError};
use crate::path::Path;
use crate::problem::{ItemId, OptionId};
use crate::question::Cheapest;
use crate::schedule::{Context, Ending, NO_RECEIVER, Run};
use crate::tuning::Technique;
use num_bigint::BigUint;
use rules::Rules;
use shrinking::{Proof, Shrinking};

/// The effort of setting up a check, for each entry of its problem.
const ENTRY_EFFORT: u64 = 50;

/// A search for a solution of some rules. While it lasts, the context is on their problem.
struct Check {
    rules: Rules,
    run: Run<Cheapest>,
}

enum CheckResult {
    Solved(Vec<OptionId>),
    Refuted,
    Undecided,
}

pub(super) struct Explaining {
    /// The rules that no minimal conflict so far has used, until the search is over.
    unused: Option<Rules>,
    /// All items, those that are nearest to the taken options first.
    order: Vec<ItemId>,
    /// Whether to drop far items first. The relaxation's proof may roam.
    stays_near: bool,
    /// Whether the relaxation or parity may refute the rules that are being shrunk.
    may_relax: bool,
    shrinking: Option<Shrinking>,
    check: Option<Check>,
    smallest: Option<Conflict>,
    /// The effort so far, and the most, once there is a minimal conflict.
    effort: u64,
    most_effort: u64,
}

impl Explaining {
    pub fn new(context: &Context, assumed: &Path) -> Self {
        let problem = &*context.setup.plan.matrix;
        let taken = || assumed.changes().flat_map(|it| &it.taken);
        let mut order = Vec::new();
        let mut smallest = None;
        let unused = Rules::under(problem, assumed)
            .map_err(|item| {
                smallest = Some(Conflict { items: Vec::from_iter(item), argument: None })
            })
            .ok();
        if let Some(rules) = &unused {
            let distances = rules.distances_from(taken().flat_map(|&it| problem.items_of(it)));
            let mut items: Vec<_> = distances.into_iter().zip(&rules.items).collect();
            items.sort_unstable();
            order = items.into_iter().map(|(_, &item)| item).collect();
        }
        Self {
            unused,
            order,
            stays_near: taken().next().is_some(),
            may_relax: false,
            shrinking: None,
            check: None,
            smallest,
            effort: 0,
            most_effort: u64::MAX,
        }
    }

    pub fn run_mut(&mut self) -> Option<&mut Run<Cheapest>> {
        self.check.as_mut().map(|check| &mut check.run)
    }

    pub fn go_on(
        &mut self,
        context: &mut Context,
    ) -> Result<Outcome<Option<Conflict>>, SearchError> {
        while self.unused.is_some() && self.effort < self.most_effort {
            if context.limits.are_reached() {
                let so_far = self.shrinking.as_ref().map(Shrinking::conflict);
                if self.smallest.is_none() {
                    return Ok(Outcome::Stopped { so_far });
                }
                break;
            }
            match &mut self.check {
                None => self.begin_check(context),
                Some(Check { run, .. }) => {
                    let ending = run.go_on(context, usize::MAX, NO_RECEIVER)?;
                    if ending == Ending::Finished || run.is_spent() {
                        let result = match run.solution() {
                            Some(solution) => CheckResult::Solved(solution.to_vec()),
                            None if ending == Ending::Finished => CheckResult::Refuted,
                            None => CheckResult::Undecided,
                        };
                        self.conclude(context, result);
                    }
                }
            }
            context.report_if_due(|| (BigUint::ZERO, 0.0));
        }
        Ok(Outcome::Finished(self.smallest.clone()))
    }

    /// Begins the next check, unless the relaxation makes it needless.
    fn begin_check(&mut self, context: &mut Context) {
        let Some(shrinking) = &mut self.shrinking else {
            let rules = self.unused.clone().expect("the search is not over");
            return self.search(context, rules, u64::MAX);
        };
        let Some(candidate) = shrinking.next_candidate() else { return self.note_minimal(context) };
        let patience = shrinking.patience;
        if !(self.may_relax && self.relax(context, &candidate)) {
            self.search(context, candidate, patience);
        }
    }

    fn search(&mut self, context: &mut Context, rules: Rules, patience: u64) {
        context.turn_to(&rules.matrix);
        let mut run = Run::new(context, Cheapest::any(&context.setup.plan), Path::default());
        run.is_quiet = true;
        run.most_effort = patience.min(self.most_effort.saturating_sub(self.effort));
        self.check = Some(Check { rules, run });
    }

    /// Narrows the conflict to the proof that the relaxation or parity has against these rules, if any.
    fn relax(&mut self, context: &mut Context, rules: &Rules) -> bool {
        let shrinking = self.shrinking.as_mut().expect("there is a conflict to shrink");
        let tuning = context.setup.plan.tuning;
        let allowance = shrinking.patience.max(tuning.why_relaxation);
        let has_room = context.memory_plan().is_ok_and(|plan| plan.fits_heavy_methods);
        let (proof, effort) = shortage::refute(rules, tuning, |effort| {
            context.report_if_due(|| (BigUint::ZERO, 0.0));
            has_room && effort < allowance && !context.limits.is_interrupted()
        });
        context.note_run(Technique::Simplex, effort);
        self.effort += effort + ENTRY_EFFORT * rules.matrix.entries.len() as u64;
        let bytes = context.memory_plan().map_or(0, |it| it.helper_notes);
        let last_effort = self.effort + allowance;
        let proof = proof.or_else(|| {
            parity::refute(rules, bytes, |effort| {
                self.effort += effort;
                self.effort < last_effort && !context.limits.is_interrupted()
            })
        });
        proof.map(|proof| shrinking.narrow(proof)).is_some()
    }

    /// If they cannot refute the conflict, they cannot refute any part of it.
    fn relax_conflict(&mut self, context: &mut Context) {
        let rules = self.shrinking.as_ref().expect("there is a conflict to shrink").rules.clone();
        self.may_relax = self.relax(context, &rules);
    }

    fn conclude(&mut self, context: &mut Context, result: CheckResult) {
        let Check { rules, run } = self.check.take().expect("a check has ended");
        let effort = run.effort() + ENTRY_EFFORT * (100 + rules.matrix.entries.len() as u64);
        self.effort += effort;
        let Some(shrinking) = &mut self.shrinking else {
            if let CheckResult::Refuted = result {
                let patience = context.setup.plan.tuning.why_patience.max(2 * effort);
                let is_starved = rules.starved().is_some();
                self.shrinking = Some(Shrinking::new(rules, &self.order, patience));
                self.stays_near &= !is_starved;
                if !self.stays_near {
                    self.relax_conflict(context);
                }
            } else {
                self.unused = None;
            }
            return;
        };
        match result {
            CheckResult::Refuted => return shrinking.narrow(Proof { rules, argument: None }),
            CheckResult::Solved(solution) => shrinking.note_solution(&rules, &solution),
            CheckResult::Undecided => shrinking.note_undecided(),
        }
        if std::mem::take(&mut self.stays_near) {
            self.relax_conflict(context);
        }
    }

    fn note_minimal(&mut self, context: &mut Context) {
        let is_explained = |it: &Shrinking| it.conflict().argument.is_some();
        if !self.shrinking.as_ref().is_some_and(is_explained) {
            self.relax_conflict(context);
        }
        let conflict = self.shrinking.take().expect("a conflict was shrunk").conflict();
        let unused = self.unused.take().filter(|_| conflict.items.len() > 1);
        self.unused = unused.map(|rules| rules.without(&conflict.items));
        if self.smallest.is_none() {
            self.most_effort = self.effort + self.effort.max(context.setup.plan.tuning.why_others);
        }
        if self.smallest.as_ref().is_none_or(|it| conflict.items.len() < it.items.len()) {
            self.smallest = Some(conflict);
        }
    }
}
