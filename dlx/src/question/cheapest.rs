//! Which are the few cheapest solutions? With no costs and one solution wanted, this asks whether
//! there is any.
//!
//! A residue's value is found under a cutoff, so it may lack dearer solutions. The memo stores the
//! cutoff with the value, and the entry serves only searches whose cutoff is no higher.

use super::interface::{Kind, Question};
use super::ranking::{Cheapest, Ranking};
use crate::binomial::BinomialSum;
use crate::cutoff::{self, Cutoff};
use crate::kernel::Residue;
use crate::problem::OptionId;
use crate::search::Wants;

/// The tag of the question whether there is any solution.
pub(super) const ANY_TAG: u64 = 1;

/// The tags of the rankings end about here, below those of the diagrams. No larger ranking could be
/// filled.
const MOST_TAGGED_TOP: u64 = 1 << 60;

/// The memory of a ranked solution, apart from its options.
const SOLUTION_BYTES: usize = 80;

/// In the memo, a ranking is its cutoff, and then each solution's cost, length and options.
/// Solutions at or above the cutoff may be missing. This value in place of the cutoff says that
/// none is.
const COMPLETE: u64 = 0;

pub(super) const NO_SOLUTION: [u64; 1] = [COMPLETE];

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
        Ranking::without_costs(vec![Vec::new()])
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
            // The pair at places (i, j), counted from 1, is no cheaper than i * j pairs, itself
            // included. So it is needed only if i * j <= top.
            for (other_cost, others) in other.solutions.iter().take(self.top / (place + 1)) {
                let cost = cost.saturating_add(*other_cost);
                if !self.enter(&mut product, cost, || [&options[..], others].concat()) {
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
        self.entry_cutoff(value)
    }

    fn cheapest<'v>(&self, value: &'v Ranking) -> Option<(u64, &'v [OptionId])> {
        value.solutions.first().map(|(cost, options)| (*cost, &options[..]))
    }

    fn sample_of(&self, value: &Ranking) -> Ranking {
        let mut sample = Ranking::default();
        if let Some((cost, options)) = self.cheapest(value) {
            self.enter(&mut sample, cost, || options.to_vec());
        }
        sample
    }

    fn bytes(&self, value: &Ranking) -> usize {
        size_of::<OptionId>() * value.options + SOLUTION_BYTES * value.solutions.len()
    }

    /// If no item needs anything and there is no soft rule, taking no more options is cheapest.
    #[inline]
    fn shortcut(&self, residue: &mut Residue<'_>, _: &mut Option<BinomialSum>) -> Option<Ranking> {
        let is_satisfied = self.top == 1
            && residue.plan.bounded
            && self.matrix.tariffs.is_empty()
            && residue.select_fewest().need == 0
            && residue.needs_nothing();
        is_satisfied.then(|| self.one())
    }

    fn tag(&self) -> u64 {
        if self.has_costs { ANY_TAG + (self.top as u64).min(MOST_TAGGED_TOP) } else { ANY_TAG }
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
            let (pairs, after) = more.split_at((*length as usize).div_ceil(2));
            rest = after;
            let options =
                pairs.iter().flat_map(|&pair| [pair as u32, (pair >> 32) as u32].map(OptionId));
            if Cutoff::from(*cost) < cutoff {
                self.enter(&mut ranking, *cost, || options.take(*length as usize).collect());
            }
        }
        Some(ranking)
    }
}
