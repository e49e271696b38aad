//! Which are the few cheapest solutions? If all options are free and one solution is wanted, that
//! asks whether there is any.

use super::interface::{Kind, Question};
use crate::binomial::BinomialSum;
use crate::cutoff::{self, Cutoff, NO_CUTOFF};
use crate::kernel::Residue;
use crate::plan::Plan;
use crate::problem::{Matrix, OptionId};
use crate::search::Wants;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The tag of the question whether there is any solution.
pub(super) const ANY_TAG: u64 = 1;

/// In the memo a ranking is a cutoff, and then each solution's cost, length and options. Solutions
/// that cost as much as the cutoff may be missing. This in its place says that none is.
const COMPLETE: u64 = 0;

pub(super) const NO_SOLUTION: [u64; 1] = [COMPLETE];

/// The cheapest solutions so far, with their costs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ranking {
    solutions: BTreeSet<(u64, Vec<OptionId>)>,
    /// The options in all of them.
    options: usize,
    entrants: u64,
}

impl Ranking {
    /// The cheapest first.
    pub fn solutions(&self) -> impl Iterator<Item = &[OptionId]> {
        self.solutions.iter().map(|(_, options)| &options[..])
    }

    /// The solutions of both, the cheapest first. Each one's options must be sorted.
    pub fn union<'r>(&'r self, other: &'r Self) -> impl Iterator<Item = &'r [OptionId]> {
        self.solutions.union(&other.solutions).map(|(_, options)| &options[..])
    }

    /// How many solutions have ever been among them.
    pub fn entrants(&self) -> u64 {
        self.entrants
    }

    /// Those that cost less than the cutoff.
    pub fn below(mut self, cutoff: Cutoff) -> Self {
        while self.solutions.last().is_some_and(|(cost, _)| Cutoff::from(*cost) >= cutoff) {
            self.options -= self.solutions.pop_last().map_or(0, |(_, options)| options.len());
        }
        self
    }

    /// The ranking of just these solutions, whose costs do not count yet.
    pub fn unpriced(solutions: Vec<Vec<OptionId>>) -> Self {
        Self {
            solutions: solutions.into_iter().map(|options| (0, options)).collect(),
            ..Self::default()
        }
    }
}

#[derive(Clone)]
pub(crate) struct Cheapest {
    matrix: Arc<Matrix>,
    top: usize,
    has_costs: bool,
    multiplies: bool,
    /// If there is one, solutions in the memo bear it, and those with another are not used.
    stamp: Option<u64>,
}

impl Cheapest {
    pub fn new(plan: &Plan, top: usize) -> Self {
        // A product is made in one go, so it must not be of very many long solutions.
        let multiplies =
            top == 1 || top.saturating_mul(plan.most_taken) <= plan.tuning.largest_product;
        Self { matrix: Arc::clone(&plan.matrix), top, has_costs: true, multiplies, stamp: None }
    }

    /// Is there any solution?
    pub fn any(plan: &Plan) -> Self {
        Self { has_costs: false, ..Self::new(plan, 1) }
    }

    /// Is there any solution? Of searches with another stamp it uses only the dead ends, since their
    /// solutions of parts would make the new one as like the old ones as can be.
    pub fn any_fresh(plan: &Plan, stamp: u64) -> Self {
        Self { stamp: Some(stamp), ..Self::any(plan) }
    }

    pub fn top(&self) -> usize {
        self.top
    }

    /// Works out the costs of a ranking that was made by [`Ranking::unpriced`].
    pub fn price(&self, ranking: &mut Ranking) {
        for (_, options) in std::mem::take(ranking).solutions {
            self.enter(ranking, self.cost(&options), || options);
        }
    }

    #[inline]
    fn cost(&self, options: &[OptionId]) -> u64 {
        if self.has_costs { self.matrix.total_cost(options) } else { 0 }
    }

    /// Returns whether the solution is cheap enough to enter.
    fn enter(
        &self,
        ranking: &mut Ranking,
        cost: u64,
        options: impl FnOnce() -> Vec<OptionId>,
    ) -> bool {
        if Cutoff::from(cost) >= self.cutoff(ranking) {
            return false;
        }
        let options = options();
        let length = options.len();
        if ranking.solutions.insert((cost, options)) {
            ranking.options += length;
            ranking.entrants += 1;
        }
        if ranking.solutions.len() > self.top {
            ranking.options -= ranking.solutions.pop_last().map_or(0, |(_, options)| options.len());
        }
        true
    }
}

impl Question for Cheapest {
    type Value = Ranking;

    const KIND: Kind = Kind::Choose;

    #[inline(always)]
    fn wants(&self) -> Wants {
        Wants { costs: self.has_costs, just_one: self.top == 1 }
    }

    fn multiplies(&self) -> bool {
        self.multiplies
    }

    fn ranker(&self) -> Option<Cheapest> {
        Some(self.clone())
    }

    fn ranking(value: &mut Ranking) -> Option<&mut Ranking> {
        Some(value)
    }

    fn one(&self) -> Ranking {
        Ranking::unpriced(vec![Vec::new()])
    }

    fn is_zero(&self, value: &Ranking) -> bool {
        value.solutions.is_empty()
    }

    fn add_solution(&self, sum: &mut Ranking, options: [&[OptionId]; 2]) -> u64 {
        let cost = self.cost(options[0]).saturating_add(self.cost(options[1]));
        let has_entered = self.enter(sum, cost, || options.concat());
        (options[0].len() + options[1].len()) as u64 * if has_entered { 8 } else { 1 }
    }

    fn add(&self, sum: &mut Ranking, path: &[OptionId], value: Ranking) {
        if value.solutions.is_empty() {
            return;
        }
        let spent = self.cost(path);
        for (cost, mut options) in value.solutions {
            self.enter(sum, spent.saturating_add(cost), || {
                options.extend(path);
                options
            });
        }
    }

    fn multiply(&self, one: &Ranking, other: &Ranking) -> Ranking {
        let mut product = Ranking::default();
        for (place, (cost, options)) in one.solutions.iter().enumerate() {
            // A pair is no cheaper than any pair of solutions before its own two.
            for (other_cost, others) in other.solutions.iter().take(self.top / (place + 1)) {
                if !self.enter(&mut product, cost.saturating_add(*other_cost), || {
                    [&options[..], others].concat()
                }) {
                    break;
                }
            }
        }
        product
    }

    /// Sorts each solution, so that one that was found twice is entered once.
    fn merge(&self, total: &mut Ranking, value: Ranking) {
        for (cost, mut options) in value.solutions {
            self.enter(total, cost, || {
                options.sort_unstable();
                options
            });
        }
    }

    fn strip(&self, value: &mut Ranking, options: &[OptionId]) {
        let stripped: hashbrown::HashSet<_> = options.iter().collect();
        for (_, mut options) in std::mem::take(value).solutions {
            options.retain(|option| !stripped.contains(option));
            self.enter(value, self.cost(&options), || options);
        }
    }

    #[inline]
    fn cutoff(&self, value: &Ranking) -> Cutoff {
        match value.solutions.len() < self.top {
            true => NO_CUTOFF,
            false => value.solutions.last().map_or(0, |worst| worst.0.into()),
        }
    }

    fn cheapest<'v>(&self, value: &'v Ranking) -> Option<(u64, &'v [OptionId])> {
        value.solutions.first().map(|(cost, options)| (*cost, &options[..]))
    }

    fn sample_of(&self, value: &Ranking) -> Ranking {
        let mut sample = Ranking::default();
        self.cheapest(value)
            .map(|(cost, options)| self.enter(&mut sample, cost, || options.to_vec()));
        sample
    }

    fn bytes(&self, value: &Ranking) -> usize {
        size_of::<OptionId>() * value.options + 80 * value.solutions.len()
    }

    /// Where no item needs anything and none has a tariff, no more options is as cheap as can be.
    #[inline]
    fn shortcut(&self, residue: &mut Residue<'_>, _: &mut Option<BinomialSum>) -> Option<Ranking> {
        let is_content = self.top == 1
            && residue.plan.bounded
            && self.matrix.tariffs.is_empty()
            && residue.select_fewest().need == 0
            && residue.needs_nothing();
        is_content.then(|| self.one())
    }

    fn tag(&self) -> u64 {
        if self.has_costs { ANY_TAG + (self.top as u64).min(1 << 60) } else { ANY_TAG }
    }

    fn write(&self, value: &Ranking, cutoff: Cutoff, words: &mut Vec<u64>) -> bool {
        let is_complete = cutoff::is_above_all(cutoff) || self.cutoff(value) <= cutoff;
        if !self.multiplies && !value.solutions.is_empty() || cutoff == 0 {
            return false;
        }
        words.push(if is_complete { COMPLETE } else { cutoff as u64 });
        for (cost, options) in
            value.solutions.iter().filter(|it| is_complete || Cutoff::from(it.0) < cutoff)
        {
            words.extend([*cost, options.len() as u64]);
            let pairs = options.chunks(2);
            words.extend(
                pairs.map(|pair| pair.iter().rfold(0, |word, it| word << 32 | u64::from(it.0))),
            );
        }
        words.extend(self.stamp.filter(|_| !value.solutions.is_empty()));
        true
    }

    fn read(&self, words: &[u64], cutoff: Cutoff) -> Option<Ranking> {
        let (&known_below, mut rest) = words.split_first()?;
        let is_stale = self.stamp.zip(rest.last()).is_some_and(|(stamp, &last)| stamp != last);
        if is_stale || known_below != COMPLETE && Cutoff::from(known_below) < cutoff {
            return None;
        }
        let mut ranking = Ranking::default();
        while let [cost, length, more @ ..] = rest {
            let pairs;
            (pairs, rest) = more.split_at((*length as usize).div_ceil(2));
            let options =
                pairs.iter().flat_map(|&pair| [pair as u32, (pair >> 32) as u32].map(OptionId));
            if Cutoff::from(*cost) < cutoff {
                self.enter(&mut ranking, *cost, || options.take(*length as usize).collect());
            }
        }
        Some(ranking)
    }
}
