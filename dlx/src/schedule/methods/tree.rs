//! Backtracking on a tree decomposition (BTD; Jégou and Terrioux, 2003), which makes a tree-like
//! problem a dynamic programme. Ours keeps its goods and nogoods in the ordinary memo.

use crate::branching::{Branching, Decomposition, Rule};
use crate::filter::Policies;
use crate::outcome::SearchError;
use crate::question::Kind;
use crate::schedule::bid::{Bid, Share};
use crate::schedule::findings::Findings;
use crate::schedule::method::{Ending, Env, Method, TreeSearch, Turn};
use crate::schedule::settings::Settings;
use crate::search::Strategy;
use std::sync::Arc;

/// Looking for a decomposition takes up to about this effort for each entry.
const PASSES: u64 = 300;

/// Most trees take about this effort for each state that their bags could have.
const STATE_EFFORT: f64 = 2.0;

/// A state of a sweep is about this many times as quick.
const SWEEP_GAIN: f64 = 10.0;

/// A dynamic programme shows no progress until it is nearly done. One whose states are few enough for it
/// to have begun is likely to be the quickest method, so it leads on trust.
const PRIOR: f64 = 0.25;

#[derive(Default)]
pub(super) struct TreeDp {
    search: Option<Box<dyn TreeSearch>>,
}

impl Method for TreeDp {
    fn bid(&self, env: Env<'_>, findings: &Findings) -> Bid {
        let query = env.query;
        let is_wanted = query.multiplies || query.kind == Kind::List && !findings.has_solution;
        if !is_wanted || env.memo(&Rule::Sweep).is_none() {
            return Bid::None;
        }
        if let Some(search) = &self.search {
            let sweep = env.cache.sweep.get().filter(|sweep| sweep.is_narrow);
            let is_outdone = sweep
                .zip(env.cache.decomposition())
                .is_some_and(|(sweep, tree)| sweep.states < SWEEP_GAIN * tree.states);
            return search.bid(if is_outdone { f64::INFINITY } else { PRIOR });
        }
        let least_effort = match env.cache.tree.get() {
            None => env.passes(PASSES),
            Some(None) => return Bid::None,
            // The search begins once it has earned about the effort that it needs in all.
            Some(Some(tree)) => (STATE_EFFORT * tree.states).min(i64::MAX as f64) as u64,
        };
        Bid::help(least_effort, if query.wants.costs { Share::SMALL } else { Share::LARGE })
    }

    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError> {
        let env = turn.env;
        if let Some(search) = &mut self.search {
            return search.work(turn);
        } else if let Some(tree) = env.cache.decomposition() {
            let rule = Rule::Separators(Arc::clone(tree));
            let branching = Branching { rule, order: env.query.order.clone(), seeks_parts: false };
            let strategy = Strategy { branching, policies: Policies::default() };
            let settings = Settings::new(&env.setup.plan, strategy);
            self.search = match env.query.kind {
                Kind::List => env.factory.scout(turn.name, settings),
                _ => Some(env.factory.search(turn.name, settings)),
            };
        } else {
            let (tree, effort) = Decomposition::new(env.plan());
            env.cache.tree.get_or_init(|| tree.map(Arc::new));
            turn.spend(effort);
        }
        Ok(Ending::Finished)
    }

    fn search(&self) -> Option<&dyn TreeSearch> {
        self.search.as_deref()
    }

    fn search_mut(&mut self) -> Option<&mut dyn TreeSearch> {
        self.search.as_deref_mut()
    }
}
