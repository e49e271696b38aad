//! A sweep along a narrow order of the items, which makes the search a dynamic programme.
//!
//! A count or the cheapest solution comes from frontier-based search, in [`crate::frontier`]. Any other
//! question, and one with too many states, gets a tree search in that order with the memo, much as in
//! Knuth's DLX6. A frontier may have far fewer states than its width allows, so a count also tries one that
//! is not narrow, until it outgrows a small memory.

use super::plain::PlainState;
use crate::branching::{Branching, Rule, sweep};
use crate::filter::Policies;
use crate::frontier::{self, Answer, FrontierSearch, Wanted};
use crate::kernel::Verdict;
use crate::outcome::SearchError;
use crate::question::Kind;
use crate::schedule::bid::{Bid, Share};
use crate::schedule::findings::{Findings, Termination};
use crate::schedule::method::{Ending, Env, Method, TreeSearch, Turn};
use crate::schedule::settings::Settings;
use crate::search::Strategy;
use crate::tuning::Technique;
use std::sync::Arc;

/// Finding the order takes about this effort for each entry.
const PASSES: u64 = 30;

/// A dynamic programme shows no progress until it is nearly done, so it leads on trust. Where costs
/// matter, the relaxation is often quicker.
const PRIOR: f64 = 8.0;
const PRIOR_WITH_COSTS: f64 = 64.0;

/// The memory of a trial, and its shortest turn. Most trials fail, so a short count never gets to one.
const TRIAL_TURN: u64 = 30_000_000;
const TRIAL_BYTES: usize = 32 << 20;

#[derive(Default)]
pub(super) enum SweepDp {
    #[default]
    Unbegun,
    Frontier(Box<dyn FrontierSearch>),
    Search(Box<dyn TreeSearch>),
    Unable,
}

impl SweepDp {
    fn begin(turn: &mut Turn<'_>) -> Result<Self, SearchError> {
        let env = turn.env;
        let query = turn.env.query;
        let found = env.cache.sweep.get_or_init(|| {
            turn.spend(if env.plan().is_small_enough_to_analyse() {
                env.passes(PASSES)
            } else {
                0
            });
            sweep::narrowest(&env.setup.plan)
        });
        // Only the plain search may list, so it takes the order over. In a count it breaks ties by
        // the order, so that more residues recur.
        let lists = query.kind == Kind::List && found.is_narrow;
        if lists || query.kind == Kind::Count && found.plan.is_reordered {
            PlainState::tune(&mut turn.findings(), |settings| {
                settings.plan = Arc::clone(&found.plan);
                if lists {
                    settings.strategy.branching.rule = Rule::Sweep;
                }
            });
        }
        let is_worth_trial =
            query.kind == Kind::Count && found.states.log2() < frontier::STATE_BITS.into();
        if !query.multiplies || !found.is_narrow && !is_worth_trial {
            return Ok(Self::Unable);
        }
        Ok(Self::frontier(turn, found)?.unwrap_or_else(|| Self::tree_search(turn)))
    }

    fn frontier(
        turn: &mut Turn<'_>,
        found: &sweep::SweepOrder,
    ) -> Result<Option<Self>, SearchError> {
        let env = turn.env;
        let query = turn.env.query;
        let wanted = if query.wants.costs { Wanted::Cheapest } else { Wanted::Count };
        let suits = query.ignores_mirror_images && (query.wants.costs || query.kind == Kind::Count);
        let whole =
            query.scope.whole().filter(|_| suits && env.plan().tuning.allows(Technique::Frontier));
        let Some((whole, engine)) = whole.and_then(|it| Some((it, turn.borrow_engine()?))) else {
            return Ok(None);
        };
        let bytes = env.memory.frontier.min(if found.is_narrow { usize::MAX } else { TRIAL_BYTES });
        let frontier = turn.on(&engine, |_, search| {
            Ok(search.simplify(whole, Policies::NONE, |residue, node, _| {
                let view = (node == Verdict::Open).then(|| residue.view())?;
                let frontier = frontier::new(view, &found.plan.rank, wanted, bytes);
                frontier.inspect(|_| residue.note_run(Technique::Frontier, residue.effort()))
            }))
        })?;
        turn.spend(env.passes(PASSES));
        Ok(frontier.flatten().map(Self::Frontier))
    }

    fn tree_search(turn: &Turn<'_>) -> Self {
        let env = turn.env;
        let narrow = env.cache.sweep.get().filter(|found| found.is_narrow);
        let Some(found) = narrow.filter(|_| env.memo(&Rule::Sweep).is_some()) else {
            return Self::Unable;
        };
        let seeks_parts = env.plan().tuning.allows(Technique::Parts);
        let branching =
            Branching { rule: Rule::Sweep, order: env.query.order.clone(), seeks_parts };
        let strategy = Strategy { branching, policies: Policies::default() };
        Self::Search(env.factory.search(turn.name, Settings::new(&found.plan, strategy)))
    }
}

impl Method for SweepDp {
    fn bid(&self, env: Env<'_>, _: &Findings) -> Bid {
        let prior = if env.query.wants.costs { PRIOR_WITH_COSTS } else { PRIOR };
        match self {
            Self::Unable => Bid::None,
            Self::Unbegun => {
                let passes = if env.cache.sweep.get().is_some() { 0 } else { PASSES };
                Bid::help(env.passes(passes), Share::LARGE)
            }
            Self::Frontier(_) if env.cache.sweep.get().is_some_and(|found| !found.is_narrow) => {
                Bid::help(TRIAL_TURN, Share::MEDIUM)
            }
            Self::Frontier(frontier) => {
                Bid::Complete { effort_left: frontier.effort_left(), prior, is_parallel: false }
            }
            Self::Search(search) => search.bid(prior),
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError> {
        loop {
            match self {
                Self::Unbegun => *self = Self::begin(turn)?,
                Self::Unable => return Ok(Ending::Finished),
                Self::Search(search) => return search.work(turn),
                Self::Frontier(frontier) => {
                    let cutoff = turn.findings().cutoff(turn.env.query);
                    let (effort, answer) = frontier.advance(turn.env.plan().tuning.slice, cutoff);
                    turn.spend(effort);
                    let mut findings = turn.findings();
                    match answer {
                        None => {}
                        Some(Answer::TooLarge) => *self = Self::tree_search(turn),
                        Some(Answer::Count(count)) => {
                            findings.termination = Some(Termination::Counted(count))
                        }
                        Some(Answer::Cheapest(solution)) => {
                            let query = turn.env.query;
                            turn.found += u64::from(
                                solution.is_some_and(|it| findings.add_solution(query, &it)),
                            );
                            findings.termination = Some(Termination::Ranked);
                        }
                    }
                }
            }
            if let Some(ending) = turn.ending() {
                return Ok(ending);
            }
        }
    }

    fn search(&self) -> Option<&dyn TreeSearch> {
        let Self::Search(search) = self else { return None };
        Some(search.as_ref())
    }

    fn search_mut(&mut self) -> Option<&mut dyn TreeSearch> {
        let Self::Search(search) = self else { return None };
        Some(search.as_mut())
    }
}
