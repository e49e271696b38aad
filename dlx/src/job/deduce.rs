//! Deduction: the options that are in every solution, or in none. SAT solvers call these the backbone,
//! and this is the iterative algorithm of Janota, Lynce and Marques-Silva (2015).
//!
//! It finds one cover. Then, for each option in doubt, it searches for a second cover that treats
//! the option differently, and stops at that one. Every cover settles all the options on which it
//! differs, so the searches try first the options that have been seen least.

use super::swaps::Cover;
use crate::bitset;
use crate::filter::{EDGE_EFFORT, Matched, Policies, match_whole};
use crate::kernel::Verdict;
use crate::outcome::{Deduction, Outcome, SearchError};
use crate::path::{Change, Path};
use crate::problem::{ItemId, OptionId};
use crate::question::Cheapest;
use crate::schedule::{Context, Ending, NO_RECEIVER, Run};
use crate::tuning::Technique;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// What is to be proved of an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Doubt {
    Forced,
    Impossible,
}

enum Stage {
    Start,
    /// A search for the first cover, or for one that settles this option.
    Searching(Option<OptionId>, Box<Run<Cheapest>>),
    Done,
    Unsolvable,
}

pub(super) struct Deducing {
    pub doubt: Doubt,
    /// The item whose options alone are in doubt, if there is one.
    pub item: Option<ItemId>,
    stage: Stage,
    /// The assumptions, with all that has been proved since.
    known: Path,
    /// The options that `known` takes, and the others that it leaves live.
    taken: Vec<u64>,
    live: Vec<u64>,
    /// The options that no cover has settled yet, and their number at first.
    in_doubt: Vec<u64>,
    first_doubts: usize,
    /// No option before this one is still in doubt.
    next: usize,
    proved: Vec<OptionId>,
    covers: u64,
    appearances: Option<Arc<[AtomicU32]>>,
    /// Swaps are tried on each cover for as long as they settle more than the cover itself.
    swaps_pay: bool,
}

impl Deducing {
    pub fn new(doubt: Doubt, item: Option<ItemId>, assumed: Path) -> Self {
        Self {
            doubt,
            item,
            stage: Stage::Start,
            known: assumed,
            taken: Vec::new(),
            live: Vec::new(),
            in_doubt: Vec::new(),
            first_doubts: 0,
            next: 0,
            proved: Vec::new(),
            covers: 0,
            appearances: None,
            swaps_pay: true,
        }
    }

    pub fn run_mut(&mut self) -> Option<&mut Run<Cheapest>> {
        let Stage::Searching(_, run) = &mut self.stage else { return None };
        Some(run)
    }

    pub fn go_on(&mut self, context: &mut Context) -> Result<Outcome<Deduction>, SearchError> {
        loop {
            match &mut self.stage {
                Stage::Unsolvable => return Ok(Outcome::Finished(Deduction::Unsolvable)),
                Stage::Done => return Ok(Outcome::Finished(self.deduction())),
                _ if context.limits.are_reached() => {
                    return Ok(Outcome::Stopped { so_far: self.deduction() });
                }
                Stage::Start => self.stage = self.start(context)?,
                Stage::Searching(subject, run) => {
                    if run.go_on(context, usize::MAX, NO_RECEIVER)? == Ending::Finished {
                        let cover = run.solution().map(<[_]>::to_vec);
                        let subject = *subject;
                        self.stage = self.conclude(context, subject, cover)?;
                    }
                }
            }
            context.report_if_due(|| {
                let left =
                    (bitset::len(&self.in_doubt) + 1) as f64 / (self.first_doubts + 1) as f64;
                (self.covers.into(), 1.0 - left)
            });
        }
    }

    fn deduction(&mut self) -> Deduction {
        self.proved.sort_unstable();
        Deduction::Options(self.proved.clone())
    }

    /// Takes all that `known` forces. Returns `None` if that leaves it dead, and otherwise whether
    /// every option that is still live is in some cover.
    fn simplify(
        &mut self,
        context: &mut Context,
        policies: Policies,
    ) -> Result<Option<bool>, SearchError> {
        let known = self.known.clone();
        let before = bitset::len(&self.taken);
        let simplified = context.with_engine(|_, search| {
            Ok(search.simplify(&known, policies, |residue, verdict, advice| {
                residue.write_live_set(&mut self.live);
                self.taken.resize(self.live.len(), 0);
                let taken = residue.taken()[before..].to_vec();
                taken.iter().for_each(|option| bitset::insert(&mut self.taken, option.index()));
                let is_exact = advice.is_exact || verdict == Verdict::Solved;
                let ruled_out = if is_exact { Vec::new() } else { residue.filtered().to_vec() };
                self.known = known.then(Change { taken, ruled_out, settled: Vec::new() });
                is_exact
            }))
        })?;
        Ok(simplified)
    }

    fn start(&mut self, context: &mut Context) -> Result<Stage, SearchError> {
        context.memory_plan()?;
        let whole =
            if self.known.len() == 0 { match_whole(&context.setup.plan) } else { Matched::Unknown };
        if !matches!(whole, Matched::Unknown) {
            let options = context.setup.plan.matrix.option_count();
            context.note_run(Technique::Matching, EDGE_EFFORT * options as u64);
        }
        let is_exact = match whole {
            Matched::Unknown => self.simplify(context, Policies::default())?,
            Matched::Impossible => None,
            Matched::Perfect { possible, forced } => {
                self.live =
                    possible.iter().zip(&forced).map(|(all, forced)| all & !forced).collect();
                self.taken = forced;
                Some(true)
            }
        };
        let Some(is_exact) = is_exact else { return Ok(Stage::Unsolvable) };
        let matrix = &context.setup.plan.matrix;
        let options = matrix.option_count();
        self.in_doubt = vec![0; self.live.len()];
        match self.item {
            None => bitset::fill_below(&mut self.in_doubt, options),
            Some(item) => (matrix.options().filter(|&it| matrix.items_of(it).any(|it| it == item)))
                .for_each(|option| bitset::insert(&mut self.in_doubt, option.index())),
        }
        if is_exact {
            // Each open item has a choice of options that are all possible, so none of them is forced.
            self.in_doubt.iter_mut().zip(&self.live).for_each(|(doubts, live)| *doubts &= !live);
            self.in_doubt.iter_mut().zip(&self.taken).for_each(|(doubts, taken)| {
                match self.doubt {
                    Doubt::Forced => *doubts &= taken,
                    Doubt::Impossible => *doubts &= !taken,
                }
            });
            return Ok(self.next_search(context));
        }
        self.first_doubts = options;
        self.appearances = Some((0..options).map(|_| AtomicU32::new(0)).collect());
        Ok(self.search(context, None, Change::default()))
    }

    fn search(&self, context: &Context, subject: Option<OptionId>, change: Change) -> Stage {
        let question = Cheapest::any_fresh(&context.setup.plan, self.covers);
        let mut run = Run::new(context, question, self.known.then(change));
        run.is_quiet = true;
        self.appearances
            .iter()
            .filter(|_| subject.is_some())
            .for_each(|it| run.prefer_rare(it, self.covers));
        Stage::Searching(subject, Box::new(run))
    }

    /// Takes in the result of a search, and starts the next.
    fn conclude(
        &mut self,
        context: &mut Context,
        subject: Option<OptionId>,
        cover: Option<Vec<OptionId>>,
    ) -> Result<Stage, SearchError> {
        match (cover, subject) {
            (None, None) => return Ok(Stage::Unsolvable),
            (None, Some(option)) => {
                // What is proved holds in every cover, so it shortens all later searches.
                self.known = self.known.then(match self.doubt {
                    Doubt::Forced => Change::taking(vec![option]),
                    Doubt::Impossible => Change::ruling_out(vec![option]),
                });
                self.simplify(context, Policies::NONE)?;
            }
            (Some(cover), _) => self.note_cover(context, &cover),
        }
        Ok(self.next_search(context))
    }

    fn note_cover(&mut self, context: &mut Context, cover: &[OptionId]) {
        self.covers += 1;
        for (appearances, option) in
            self.appearances.iter().flat_map(|it| cover.iter().map(move |option| (it, option)))
        {
            appearances[option.index()].fetch_add(1, Relaxed);
        }
        if self.doubt == Doubt::Impossible && !self.swaps_pay {
            cover.iter().for_each(|option| bitset::remove(&mut self.in_doubt, option.index()));
            return;
        }
        let mut in_cover = vec![0; self.in_doubt.len()];
        cover.iter().for_each(|option| bitset::insert(&mut in_cover, option.index()));
        let before = bitset::len(&self.in_doubt);
        self.in_doubt.iter_mut().zip(&in_cover).for_each(|(doubts, cover)| match self.doubt {
            Doubt::Forced => *doubts &= cover,
            Doubt::Impossible => *doubts &= !cover,
        });
        let after = bitset::len(&self.in_doubt);
        if self.covers == 1 {
            self.first_doubts = after;
        }
        if self.swaps_pay && context.setup.plan.tuning.allows(Technique::Swaps) {
            self.try_swaps(context, cover, &in_cover);
            self.swaps_pay =
                after - bitset::len(&self.in_doubt) > (before - after).min(cover.len() / 8);
        }
    }

    fn try_swaps(&mut self, context: &mut Context, options: &[OptionId], in_cover: &[u64]) {
        let plan = &context.setup.plan;
        let mut cover = Cover::new(&plan.matrix, options);
        let Self { taken, live, in_doubt, doubt, .. } = self;
        let may_leave = |option: OptionId| !bitset::contains(taken, option.index());
        let mut effort = 20 * plan.matrix.item_count();
        for new in bitset::members(live).filter(|&option| !bitset::contains(in_cover, option)) {
            if *doubt == Doubt::Impossible && !bitset::contains(in_doubt, new) {
                continue;
            }
            effort += 40;
            match (cover.admits(OptionId(new as u32), plan.tuning.swap_tries, may_leave), *doubt) {
                (Some(_), Doubt::Impossible) => bitset::remove(in_doubt, new),
                (Some(Some(old)), Doubt::Forced) => bitset::remove(in_doubt, old.index()),
                _ => {}
            }
        }
        if *doubt == Doubt::Forced {
            let spare = options.iter().filter(|&&old| may_leave(old) && cover.can_spare(old, None));
            spare.for_each(|old| bitset::remove(in_doubt, old.index()));
        }
        context.note_run(Technique::Swaps, effort as u64);
    }

    fn next_search(&mut self, context: &Context) -> Stage {
        while let Some(offset) = bitset::first(&self.in_doubt[self.next / 64..]) {
            self.next = self.next / 64 * 64 + offset;
            let option = OptionId(self.next as u32);
            if bitset::contains(&self.live, self.next) {
                let change = match self.doubt {
                    Doubt::Forced => Change::ruling_out(vec![option]),
                    Doubt::Impossible => Change::taking(vec![option]),
                };
                return self.search(context, Some(option), change);
            }
            // What is known has taken it if it is in the covers, and has ruled it out if not.
            self.proved.push(option);
            bitset::remove(&mut self.in_doubt, self.next);
        }
        Stage::Done
    }
}
