//! Working out a question's value along one search, with the memo and independent parts.
//!
//! The evaluator keeps a stack of *subtotals*, and adds each solution to the top one. A node gets a
//! subtotal of its own only if its value is needed by itself: to store it in the memo, or to
//! multiply it by another part's. When the search leaves that node, its value is added to the
//! subtotal below.

use super::interface::{Kind, Question, copying_effort};
use crate::binomial::BinomialSum;
use crate::branching::Rule;
use crate::cutoff::{Cutoff, NO_CUTOFF};
use crate::forecast::Forecast;
use crate::kernel::Residue;
use crate::memo::key;
use crate::memo::{Gate, Memo};
use crate::problem::OptionId;
use crate::search::{Goal, NodePosition, Wants};
use crate::tuning::Technique;
use std::mem::take;
use std::ops::ControlFlow;
use std::sync::Arc;

/// Caps the effort that one hit is said to spare, so that sums of them stay in range.
const MOST_SPARED: u64 = 1 << 40;

/// The memo, and how the search uses it.
#[derive(Clone)]
pub(crate) struct MemoUse {
    pub memo: Arc<Memo>,
    /// Whether the search is a dynamic programme. Residues then recur under many cutoffs, so each
    /// is solved once with no cutoff.
    pub is_narrow: bool,
    /// Whether the search follows a tree decomposition, where nearly every node recurs.
    pub follows_tree: bool,
}

impl MemoUse {
    /// The same memo, as a search by this rule should use it.
    pub fn suited_to(&self, rule: &Rule) -> Self {
        Self {
            is_narrow: rule.is_narrow(),
            follows_tree: matches!(rule, Rule::Separators(_)),
            ..self.clone()
        }
    }
}

/// The value found so far beneath one node.
pub(crate) struct Subtotal<V> {
    /// The number of frames above its node.
    pub depth: usize,
    /// How many options were taken before its node. Its solutions leave those out.
    pub taken: usize,
    /// What those options cost.
    spent: u64,
    /// The cutoff that the subtotals below impose, on the cost of the whole path to a solution.
    limit: Cutoff,
    pub sum: V,
    purpose: Purpose<V>,
}

/// Why a node has a subtotal.
enum Purpose<V> {
    /// The bottom subtotal, for the whole subproblem.
    Subproblem,
    /// To be stored under the key `keys[key..]`. `began` is [`Evaluator::plain_effort`] at its
    /// start.
    Memo { key: usize, began: u64 },
    /// To be multiplied. The sum is the first part's until that moves to `first`, and then the
    /// second's.
    Parts { first: Option<V> },
}

impl<V> Subtotal<V> {
    /// `None` unless the node is a split. Then the value of its first part, if that is finished.
    pub fn first_part(&self) -> Option<Option<&V>> {
        let Purpose::Parts { first } = &self.purpose else { return None };
        Some(first.as_ref())
    }
}

/// What the memo's gate needs to know of a node that the search has entered.
struct Visit {
    depth: usize,
    taken: usize,
    layer: usize,
    plain_effort: u64,
}

pub(crate) struct Evaluator<Q: Question> {
    pub question: Q,
    top: Subtotal<Q::Value>,
    below: Vec<Subtotal<Q::Value>>,
    cutoff: Cutoff,
    /// How many solutions, and nonzero values from the memo or a shortcut, have been added.
    pub finds: u64,
    pub hits: u64,
    /// The effort that hits have spared. It wraps.
    pub spared: u64,
    memory: Option<(MemoUse, Gate)>,
    visits: Vec<Visit>,
    /// The effort that subtrees would take without the memo.
    forecast: Forecast,
    /// The keys of the subtotals that will be stored, as a stack.
    keys: Vec<u64>,
    words: Vec<u64>,
    /// The unfinished value of the node that the search has deferred.
    paused: Option<BinomialSum>,
}

impl<Q: Question> Evaluator<Q> {
    pub fn new(question: Q) -> Self {
        Self {
            question,
            top: Self::bottom(NO_CUTOFF),
            below: Vec::new(),
            cutoff: NO_CUTOFF,
            finds: 0,
            hits: 0,
            spared: 0,
            memory: None,
            visits: Vec::new(),
            forecast: Forecast::default(),
            keys: Vec::new(),
            words: Vec::new(),
            paused: None,
        }
    }

    fn bottom(limit: Cutoff) -> Subtotal<Q::Value> {
        Subtotal {
            depth: 0,
            taken: 0,
            spent: 0,
            limit,
            sum: Default::default(),
            purpose: Purpose::Subproblem,
        }
    }

    /// Starts on a subproblem, in place of any earlier one. `memory` must be the same each time.
    pub fn begin(&mut self, residue: &Residue<'_>, memory: Option<&MemoUse>, cutoff: Cutoff) {
        self.top = Self::bottom(cutoff);
        self.cutoff = cutoff;
        self.paused = None;
        self.below.clear();
        self.visits.clear();
        self.keys.clear();
        if let Some(memory) = memory.filter(|_| self.memory.is_none()) {
            self.memory = Some((memory.clone(), Gate::new(&residue.plan.tuning, memory.is_narrow)));
        }
    }

    /// From the bottom up.
    pub fn subtotals(&self) -> impl DoubleEndedIterator<Item = &Subtotal<Q::Value>> {
        self.below.iter().chain([&self.top])
    }

    /// Takes out what has reached the bottom subtotal. Once the search is finished, that is
    /// everything.
    pub fn withdraw(&mut self) -> Q::Value {
        take(&mut self.below.first_mut().unwrap_or(&mut self.top).sum)
    }

    /// The value of the whole subproblem so far. `pick` chooses what to keep of each subtotal, and
    /// `taken` is the options that the search has taken.
    pub fn so_far(&self, taken: &[OptionId], pick: impl Fn(&Q::Value) -> Q::Value) -> Q::Value {
        self.sum_up(self.subtotals(), taken, pick)
    }

    /// The same for some consecutive subtotals. It works from the top down, so that each option is
    /// copied once.
    pub fn sum_up<'v>(
        &self,
        subtotals: impl DoubleEndedIterator<Item = &'v Subtotal<Q::Value>>,
        taken: &[OptionId],
        pick: impl Fn(&Q::Value) -> Q::Value,
    ) -> Q::Value {
        let mut inner = Q::Value::default();
        let mut inner_taken = self.top.taken;
        for subtotal in subtotals.rev() {
            let mut sum = pick(&subtotal.sum);
            self.question.add(&mut sum, &taken[subtotal.taken..inner_taken], inner);
            inner = match subtotal.first_part() {
                None => sum,
                Some(None) => Q::Value::default(),
                Some(Some(first)) => self.question.multiply(&pick(first), &sum),
            };
            inner_taken = subtotal.taken;
        }
        let mut whole = Q::Value::default();
        self.question.add(&mut whole, &taken[..inner_taken], inner);
        whole
    }

    /// Applies a cutoff for the whole subproblem, from a solution that another search has found.
    pub fn lower_cutoff(&mut self, mut cutoff: Cutoff) {
        let is_narrow = self.memory.as_ref().is_some_and(|(memory, _)| memory.is_narrow);
        for subtotal in self.below.iter_mut().chain([&mut self.top]) {
            if is_narrow && cutoff > 0 && matches!(subtotal.purpose, Purpose::Memo { .. }) {
                break;
            }
            if let Some(Some(first)) = subtotal.first_part() {
                cutoff = cutoff.saturating_sub(self.question.least_cost(first).into());
            }
            subtotal.limit = subtotal.limit.min(cutoff);
        }
        self.update_cutoff();
    }

    #[inline(always)]
    fn update_cutoff(&mut self) {
        if Self::HAS_CUTOFF {
            let own = Cutoff::from(self.top.spent) + self.question.cutoff(&self.top.sum);
            self.cutoff = self.top.limit.min(own);
        }
    }

    /// What the options taken cost.
    fn spent(&self, residue: &Residue<'_>) -> u64 {
        if !self.question.wants().costs {
            return 0;
        }
        let since = &residue.taken()[self.top.taken..];
        self.top.spent.saturating_add(residue.plan.matrix.total_cost(since))
    }

    /// Pushes a subtotal for the node at `depth`, before which `taken` options cost `spent`.
    fn open(
        &mut self,
        depth: usize,
        taken: usize,
        spent: u64,
        limit: Cutoff,
        purpose: Purpose<Q::Value>,
    ) {
        let subtotal = Subtotal { depth, taken, spent, limit, sum: Default::default(), purpose };
        self.below.push(std::mem::replace(&mut self.top, subtotal));
        self.update_cutoff();
    }

    /// Adds the value of the residue as it stands.
    #[inline(always)]
    fn add(&mut self, residue: &mut Residue<'_>, value: Q::Value) {
        self.finds += u64::from(!self.question.is_zero(&value));
        self.pay_for_path(residue, residue.taken().len(), &value);
        let path = &residue.taken()[self.top.taken..];
        self.question.add(&mut self.top.sum, path, value);
        self.update_cutoff();
    }

    /// Spends the effort of copying the path into a value. The path ends after `taken` options.
    #[inline(always)]
    fn pay_for_path(&self, residue: &mut Residue<'_>, taken: usize, value: &Q::Value) {
        if Q::KEEPS_SOLUTIONS && !self.question.is_zero(value) {
            residue.spend(copying_effort(taken - self.top.taken));
        }
    }

    /// The effort so far, plus what the memo has spared.
    #[inline(always)]
    fn plain_effort(&self, residue: &Residue<'_>) -> u64 {
        residue.effort().wrapping_add(self.spared)
    }

    /// Adds the residue's value and returns true if the memo has it. Otherwise opens a subtotal for
    /// it.
    #[inline(never)]
    fn recall(&mut self, residue: &mut Residue<'_>, depth: usize) -> bool {
        let key = self.keys.len();
        let began = residue.effort();
        let spent = self.spent(residue);
        let Some((memory, gate)) = &mut self.memory else { return false };
        residue.spend(Gate::effort(residue));
        residue.note_run(Technique::Memo, began);
        key::write(residue, self.question.tag(), &mut self.keys, &mut self.words);
        let cutoff = self.cutoff.saturating_sub(spent.into());
        let known = memory.memo.get(&self.keys[key..], |it| self.question.read(it, cutoff));
        gate.record(known.is_some());
        let Some((value, effort)) = known else {
            let limit = if memory.is_narrow { NO_CUTOFF } else { self.cutoff };
            let purpose = Purpose::Memo { key, began: self.plain_effort(residue) };
            self.open(depth, residue.taken().len(), spent, limit, purpose);
            return false;
        };
        self.keys.truncate(key);
        self.add(residue, value);
        self.spared = self.spared.wrapping_add(effort);
        self.hits += 1;
        residue.note_saving(Technique::Memo, effort);
        true
    }

    /// Pops the subtotals of the node at `depth`: multiplies or stores each, and adds it to the one
    /// below.
    #[inline(never)]
    fn close(&mut self, residue: &mut Residue<'_>, depth: usize, is_whole: bool) {
        while self.top.depth == depth {
            let below = self.below.pop().expect("the bottom subtotal has no node");
            let Subtotal { taken, spent, limit, mut sum, purpose, .. } =
                std::mem::replace(&mut self.top, below);
            match purpose {
                Purpose::Subproblem => {}
                Purpose::Parts { first } => {
                    sum = self.question.multiply(&first.unwrap_or_default(), &sum)
                }
                Purpose::Memo { key, began } => {
                    self.words.clear();
                    let cutoff = limit.saturating_sub(spent.into());
                    if let Some((memory, _)) = self.memory.as_ref().filter(|_| is_whole)
                        && self.question.write(&sum, cutoff, &mut self.words)
                    {
                        let effort =
                            self.plain_effort(residue).wrapping_sub(began).min(MOST_SPARED);
                        memory.memo.put(&self.keys[key..], &self.words, effort);
                    }
                    self.keys.truncate(key);
                }
            }
            residue.spend(self.question.bytes(&sum) as u64 / 4);
            self.pay_for_path(residue, taken, &sum);
            self.question.add(&mut self.top.sum, &residue.taken()[self.top.taken..taken], sum);
        }
        self.update_cutoff();
    }
}

impl<Q: Question> Goal for Evaluator<Q> {
    const HAS_CUTOFF: bool = matches!(Q::KIND, Kind::Choose);

    #[inline(always)]
    fn wants(&self) -> Wants {
        self.question.wants()
    }

    #[inline(always)]
    fn cutoff(&self) -> Cutoff {
        self.cutoff
    }

    #[inline(always)]
    fn solved(
        &mut self,
        residue: &mut Residue<'_>,
        taken: usize,
        rest: &[OptionId],
    ) -> ControlFlow<()> {
        self.finds += 1;
        let options = [&residue.taken()[self.top.taken..taken], rest];
        let effort = self.question.add_solution(&mut self.top.sum, options);
        residue.spend(effort);
        self.update_cutoff();
        if Q::KIND == Kind::List { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    #[inline(always)]
    fn knows(
        &mut self,
        residue: &mut Residue<'_>,
        NodePosition { depth, is_first, is_half }: NodePosition,
    ) -> bool {
        if let Some(value) = self.question.shortcut(residue, &mut self.paused) {
            self.add(residue, value);
            return true;
        } else if self.has_paused() {
            return true;
        }
        let Some((memory, gate)) = &self.memory else { return false };
        let taken = residue.taken().len();
        let layer = key::layer(residue);
        // Parts recur often, so they are looked up whatever the gate says.
        let is_part = (is_first && depth > 1 || memory.follows_tree && !is_half)
            && residue.live_count() >= residue.plan.tuning.least_part_kept;
        let layer_above = || self.visits.last().map_or(usize::MAX, |above| above.layer);
        let is_kept = is_part
            || !memory.follows_tree
                && gate.admits(residue, self.forecast.at(taken))
                && memory.memo.keeps(layer_above(), layer);
        if is_kept && self.recall(residue, depth) {
            return true;
        }
        self.visits.push(Visit { depth, taken, layer, plain_effort: self.plain_effort(residue) });
        false
    }

    #[inline(always)]
    fn has_paused(&self) -> bool {
        Q::KIND == Kind::Count && self.paused.is_some()
    }

    fn split(&mut self, residue: &Residue<'_>, depth: usize) {
        let taken = residue.taken().len();
        let spent = self.spent(residue);
        self.open(depth, taken, spent, self.cutoff, Purpose::Parts { first: None });
    }

    fn between_parts(&mut self) -> bool {
        let Subtotal { sum, limit, purpose: Purpose::Parts { first }, .. } = &mut self.top else {
            unreachable!("a split's subtotal is the top one while its frame is")
        };
        // This is called again if the second part's first node was deferred.
        let first = first.get_or_insert_with(|| {
            *limit = limit.saturating_sub(self.question.least_cost(sum).into());
            take(sum)
        });
        let matters = !self.question.is_zero(first);
        self.update_cutoff();
        matters
    }

    #[inline(always)]
    fn leave(&mut self, residue: &mut Residue<'_>, depth: usize, is_whole: bool) {
        if let Some(visit) = self.visits.pop_if(|visit| visit.depth == depth) {
            let effort = self.plain_effort(residue).wrapping_sub(visit.plain_effort);
            self.forecast.record(visit.taken, effort.min(MOST_SPARED));
        }
        if self.top.depth == depth {
            self.close(residue, depth, is_whole);
        }
    }
}
