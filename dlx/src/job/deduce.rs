//! Deduction: the options that are in every solution, or in none.
//!
//! It finds one cover. Then, for each option in doubt, it probes for a second cover that treats the
//! option differently, and stops at that one. Every cover settles all the options on which it
//! differs, so probes try options not yet seen first.

use super::crew::{Crew, run_slice};
use crate::bitset;
use crate::kernel::{Candidate, Verdict};
use crate::outcome::{Deduction, Outcome, SearchError};
use crate::problem::OptionId;
use crate::search::{Goal, Pause, Search, Setup, Subproblem};
use crate::technique::matching::Filtered;
use std::ops::ControlFlow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    Forced,
    Impossible,
}

enum Stage {
    Load(Subproblem),
    FirstCover,
    /// The last of the doubts is being probed.
    Probing,
    Done,
    Unsolvable,
}

/// Remembers in how many covers each option has been.
struct Witnesses {
    covers: u32,
    appearances: Vec<u32>,
}

impl Goal for Witnesses {
    fn solved(&mut self, taken: &[OptionId]) -> ControlFlow<()> {
        self.covers += 1;
        taken.iter().for_each(|option| self.appearances[option.index()] += 1);
        ControlFlow::Break(())
    }

    fn arrange(&mut self, candidates: &mut [Candidate], _: usize) {
        let rarest =
            (0..candidates.len()).min_by_key(|&it| self.appearances[candidates[it].option.index()]);
        candidates.rotate_left(rarest.unwrap_or(0));
    }
}

pub(crate) struct DeduceJob {
    pub question: Question,
    stage: Stage,
    witnesses: Witnesses,
    doubts: Vec<OptionId>,
    first_doubts: usize,
    proved: Vec<OptionId>,
}

impl DeduceJob {
    pub fn new(question: Question, subproblem: Subproblem, options: usize) -> Self {
        Self {
            question,
            stage: Stage::Load(subproblem),
            witnesses: Witnesses { covers: 0, appearances: vec![0; options] },
            doubts: Vec::new(),
            first_doubts: 0,
            proved: Vec::new(),
        }
    }

    pub fn run(
        &mut self,
        (crew, setup): (&mut Crew, &Setup),
    ) -> Result<Outcome<Deduction>, SearchError> {
        crew.hire(1);
        loop {
            match self.stage {
                Stage::Unsolvable => return Ok(Outcome::Finished(Deduction::Unsolvable)),
                Stage::Done => return Ok(Outcome::Finished(self.deduction())),
                _ if crew.limits.are_reached() => {
                    return Ok(Outcome::Stopped { so_far: self.deduction() });
                }
                _ => {}
            }
            crew.engines[0].with(setup, |arena, search| {
                if let Stage::Load(subproblem) = &self.stage {
                    search.load(subproblem.clone());
                    self.stage = self.start(search);
                    return Ok(());
                }
                let pause =
                    run_slice((arena, search), &mut self.witnesses, &crew.limits, u64::MAX)?;
                if pause != Pause::Poll {
                    self.stage = self.conclude(search, pause == Pause::Found);
                }
                Ok(())
            })?;
            let left = (self.doubts.len() + 1) as f64 / (self.first_doubts + 1) as f64;
            crew.report(|_| (self.witnesses.covers.into(), left));
        }
    }

    fn deduction(&mut self) -> Deduction {
        self.proved.sort_unstable();
        Deduction::Options(self.proved.clone())
    }

    fn start(&mut self, search: &mut Search<'_>) -> Stage {
        if !search.is_busy() {
            return Stage::Unsolvable;
        }
        match search.simplify_root() {
            (Verdict::Dead, _) => return Stage::Unsolvable,
            // One cover shows one option an item, so probes would be slow to learn the same.
            (_, Filtered::Exactly) if self.question == Question::Impossible => {
                let residue = &search.residue;
                let mut taken = vec![0; residue.plan.usable.len()];
                residue.journal.taken.iter().for_each(|it| bitset::insert(&mut taken, it.index()));
                self.proved.extend(residue.plan.matrix.options().filter(|&option| {
                    !bitset::contains(&taken, option.index())
                        && !residue.is_live(Candidate::at_root(option).handle)
                }));
                return Stage::Done;
            }
            _ => {}
        }
        search.probe(|_| {});
        Stage::FirstCover
    }

    /// Takes in the result of the first search or of a probe, and starts the next probe.
    fn conclude(&mut self, search: &mut Search<'_>, found: bool) -> Stage {
        if let Stage::FirstCover = self.stage {
            if !found {
                return Stage::Unsolvable;
            }
            self.doubts = match self.question {
                Question::Forced => search.residue.journal.taken.clone(),
                Question::Impossible => search.residue.plan.matrix.options().collect(),
            };
            self.doubts.reverse();
            self.first_doubts = self.doubts.len();
        }
        search.return_to_root();
        if !found && let Some(&proved) = self.doubts.last() {
            // What is proved holds in every cover, so it shortens all later probes.
            let handle = Candidate::at_root(proved).handle;
            match self.question {
                Question::Forced => search.residue.take(handle),
                Question::Impossible => search.residue.rule_out(handle),
            }
            search.examine_root();
        }
        self.next_probe(search)
    }

    fn next_probe(&mut self, search: &mut Search<'_>) -> Stage {
        let question = self.question;
        let expected = if question == Question::Forced { self.witnesses.covers } else { 0 };
        while let Some(&option) = self.doubts.last() {
            if self.witnesses.appearances[option.index()] == expected {
                let handle = Candidate::at_root(option).handle;
                if search.residue.is_live(handle) {
                    search.probe(|residue| match question {
                        Question::Forced => residue.rule_out(handle),
                        Question::Impossible => residue.take(handle),
                    });
                    return Stage::Probing;
                }
                // The root has taken it if it is in the covers, and has ruled it out if not.
                self.proved.push(option);
            }
            self.doubts.pop();
        }
        Stage::Done
    }
}
