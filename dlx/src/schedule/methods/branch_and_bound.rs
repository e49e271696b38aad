//! LP-based branch and bound (Land and Doig, 1960): a tree search with the simplex at every node.
//!
//! With costs it searches best-first. Without, it follows the LP solution to any solution, and may
//! refute what no counting of options would. Ours prunes only by bounds that hold in integers.

use crate::branching::{BranchOrder, Branching, Rule};
use crate::filter::{Policies, Policy, WarmStart};
use crate::outcome::SearchError;
use crate::schedule::bid::{Bid, Share};
use crate::schedule::findings::Findings;
use crate::schedule::method::{Ending, Env, Method, TreeSearch, Turn};
use crate::schedule::settings::Settings;
use crate::search::{Strategy, Subproblem};
use crate::tuning::Technique;
use std::sync::Arc;

/// With costs it leads until another method shows that it is nearer to its end. Without, it seldom wins.
const PRIOR_WITH_COSTS: f64 = 4.0;

/// Without costs it starts once it has earned this effort for each entry, which is about its least.
const PASSES: u64 = 50;

/// A root is slow if the items times the entries exceed this, or once it has taken this effort.
const SLOW_ROOT_SIZE: u64 = 1_000_000_000;
const SLOW_ROOT_EFFORT: u64 = 1_000_000_000;

/// It leads only after the plain search while it is on a slow root, and where there are colours. The LP
/// can give an item a little of every colour, so its bound is then weak.
const DOUBTFUL_PRIOR: f64 = 1024.0;

/// With colours it is still trusted for this effort, which is enough for most refutations.
const TRIAL_WITH_COLOURS: u64 = 20_000_000;

/// Its first step on a slow root is long, so it lets the others have this effort for each entry first.
const SLOW_ROOT_WAIT: u64 = 200;

/// What this method posts once it has solved the LP at a root. Other methods start from there.
pub(super) struct LpRoot {
    /// The first node of the latest piece, with its LP solution.
    pub latest: Subproblem,
    /// The LP solution of the very first piece, and the effort that it took.
    pub first: Arc<WarmStart>,
    pub effort: u64,
}

#[derive(Default)]
pub(super) struct BranchAndBound {
    search: Option<Box<dyn TreeSearch>>,
    is_unable: bool,
    /// Whether the root's LP is solved. That is where most refutations come.
    is_past_root: bool,
}

/// Whether the root's LP is likely to take seconds. It needs about a pivot for each item.
pub(super) fn has_slow_root(env: Env<'_>) -> bool {
    env.passes(env.plan().matrix.item_count() as u64) > SLOW_ROOT_SIZE
}

fn settings(env: Env<'_>) -> Settings {
    let query = env.query;
    let has_costs = env.query.wants.costs;
    let branching = Branching {
        rule: if has_costs { Rule::Fractions } else { Rule::Dive },
        order: BranchOrder { is_guided: true, ..query.order.clone() },
        seeks_parts: (query.multiplies || !has_costs) && env.plan().tuning.allows(Technique::Parts),
    };
    let matching = if has_costs { Policy::WhileItPays } else { Policy::AtRoot };
    let policies = Policies { matching, relaxation: Policy::Always, ..Policies::NONE };
    let settings = Settings::new(&env.setup.plan, Strategy { branching, policies });
    Settings { is_best_first: has_costs, ..settings }
}

impl Method for BranchAndBound {
    fn bid(&self, env: Env<'_>, findings: &Findings) -> Bid {
        let has_costs = env.query.wants.costs;
        let is_able = env.plan().tuning.allows(Technique::Simplex) && !self.is_unable;
        // Bounds that do not add up are the usual reason for a rota to have no solution.
        let share = if env.plan().bounded { Share::MEDIUM } else { Share::SMALL };
        match &self.search {
            _ if !is_able || findings.has_solution && !has_costs => Bid::None,
            Some(search) if has_costs => {
                let is_slow = has_slow_root(env) || search.standing().effort > SLOW_ROOT_EFFORT;
                let is_weak = !env.plan().matrix.tints.is_empty()
                    && search.standing().effort > TRIAL_WITH_COLOURS;
                let is_doubtful = is_weak || is_slow && !self.is_past_root;
                search.bid(if is_doubtful { DOUBTFUL_PRIOR } else { PRIOR_WITH_COSTS })
            }
            None if has_costs && has_slow_root(env) && env.effort < env.passes(SLOW_ROOT_WAIT) => {
                Bid::None
            }
            None if has_costs => Bid::unbegun(PRIOR_WITH_COSTS),
            Some(search) if self.is_past_root => search.bid(f64::INFINITY),
            Some(_) => Bid::help(0, share),
            None => Bid::help(env.passes(PASSES), share),
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError> {
        if self.search.is_none() {
            self.search = turn.env.factory.scout(turn.name, settings(turn.env));
            self.is_unable = self.search.is_none();
        }
        let Some(search) = &mut self.search else { return Ok(Ending::Finished) };
        let ending = search.work(turn)?;
        if ending == Ending::Finished {
            let effort = search.standing().effort;
            search.inspect(&mut |search, is_whole| {
                let Some(path) = search.first_node() else { return };
                self.is_past_root = true;
                if let Some(lp) = search.filters.relaxation.start_below(1).filter(|_| is_whole) {
                    let latest = Subproblem { warm_start: Some(Arc::clone(lp)), ..path.into() };
                    let blackboard = &mut turn.findings().blackboard;
                    match blackboard.get_mut::<LpRoot>() {
                        Some(root) => root.latest = latest,
                        None => blackboard.post(LpRoot { latest, first: Arc::clone(lp), effort }),
                    }
                }
            });
        }
        Ok(ending)
    }

    fn search(&self) -> Option<&dyn TreeSearch> {
        self.search.as_deref()
    }

    fn search_mut(&mut self) -> Option<&mut dyn TreeSearch> {
        self.search.as_deref_mut()
    }
}
