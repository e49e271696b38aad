//! The plain search: Knuth's Algorithm X, with the memo and independent parts.
//!
//! It is the only method that lists solutions. Where costs matter it prunes by Lagrangian bounds, on
//! no more than a tenth of its effort unless they save more. So it is never much slower than a listing.
//!
//! It owns its settings. A helper that has found better ones says so through [`PlainState::tune`].

use super::branch_and_bound::LpRoot;
use crate::branching::{Branching, Rule};
use crate::filter::{Policies, Policy};
use crate::forecast::Forecast;
use crate::outcome::SearchError;
use crate::path::Path;
use crate::plan::Plan;
use crate::question::Kind;
use crate::schedule::bid::{Bid, Share};
use crate::schedule::findings::Findings;
use crate::schedule::method::{Ending, Env, Method, TreeSearch, Turn};
use crate::schedule::settings::Settings;
use crate::schedule::tree_search::Standing;
use crate::search::Strategy;
use crate::tuning::Technique;
use std::sync::Arc;

/// With no end in sight, it leads only where no other method applies.
const PRIOR: f64 = 256.0;

/// With options of up to so many items, it is trusted more than the branch and bound.
const SHORT_OPTION: f64 = 4.0;

/// A search for one solution gets the memo and parts after this many of its head starts.
const BARE_HEAD_STARTS: u64 = 4;

/// It would start again under better settings if it has this many times its effort left.
const TIMES_LEFT_TO_RESTART: f64 = 3.0;

/// What the plain search posts for the helpers that tune it. It is there from the first turn on.
pub(super) struct PlainState {
    settings: Settings,
    /// Whether the search has yet to take up the settings.
    is_changed: bool,
    pub standing: Standing,
    /// Its effort in all its finished turns.
    spent: u64,
    pub subtree: Subtree,
}

/// A helper's request for a subtree that the plain search is in, to try other strategies on.
#[derive(Default)]
pub(super) enum Subtree {
    #[default]
    None,
    /// One that should take at most this effort.
    Wanted(u64),
    /// With the search's forecast, so that the helper packs its tables as the search would.
    Ready(Path, Forecast),
}

impl PlainState {
    fn new(settings: Settings) -> Self {
        Self {
            settings,
            is_changed: false,
            standing: Standing::default(),
            spent: 0,
            subtree: Subtree::None,
        }
    }

    pub fn of(findings: &Findings) -> &Self {
        findings.blackboard.get().expect("the plain search has had the first turn")
    }

    pub fn of_mut(findings: &mut Findings) -> &mut Self {
        findings.blackboard.get_mut().expect("the plain search has had the first turn")
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes the settings, from the search's next turn on.
    pub fn tune(findings: &mut Findings, change: impl FnOnce(&mut Settings)) {
        let state = Self::of_mut(findings);
        change(&mut state.settings);
        state.is_changed = true;
    }

    /// Whether it would start again under better settings. A listing that has delivered cannot.
    pub fn is_worth_tuning(&self, findings: &Findings) -> bool {
        self.standing.has_left(TIMES_LEFT_TO_RESTART) && findings.delivered == 0
    }

    /// Tuning is worth only as much as the plain search itself, so its share is of that search's effort.
    pub fn scale(&self, share: Share, env: Env<'_>) -> Share {
        share.times(self.spent as f64 / env.effort.max(1) as f64)
    }

    fn show_subtree(&mut self, search: &dyn TreeSearch) {
        let Subtree::Wanted(effort) = self.subtree else { return };
        self.subtree = Subtree::None;
        search.inspect(&mut |search, _| {
            if let Some(path) = search.subtree_of(effort) {
                self.subtree = Subtree::Ready(path, search.forecast.clone());
            }
        });
    }
}

#[derive(Default)]
pub(super) struct PlainSearch {
    search: Option<Box<dyn TreeSearch>>,
    /// Whether its settings have all that takes time to set up.
    is_equipped: bool,
}

/// A search for one solution is mostly over before the memo or parts could pay, so it starts bare.
fn bare_settings(env: Env<'_>) -> Settings {
    let branching = Branching { order: env.query.order.clone(), ..Branching::default() };
    let strategy = Strategy { branching, policies: Policies::default() };
    Settings {
        uses_memo: false,
        resumes_any_pieces: true,
        ..Settings::new(&env.setup.plan, strategy)
    }
}

fn equip(settings: &mut Settings, env: Env<'_>) {
    let has_costs = env.query.wants.costs;
    let tuning = &env.plan().tuning;
    let Strategy { branching, policies } = &mut settings.strategy;
    settings.uses_memo = true;
    settings.is_best_first = has_costs;
    branching.seeks_parts = env.query.multiplies && tuning.allows(Technique::Parts);
    if has_costs {
        branching.rule = Rule::MinimumRemaining;
    }
    if env.memory.fits_heavy_methods {
        policies.relaxation = if has_costs { Policy::AtRoot } else { Policy::WhileItPays };
        policies.is_lagrangian = has_costs;
    }
    if tuning.filters_always {
        *policies =
            Policies { is_lagrangian: policies.is_lagrangian, ..Policies::all(Policy::Always) };
    }
}

/// On short options, subgradient steps bound nearly as well as the simplex, at a small part of its
/// effort. They converge more slowly the more items each option couples, so the trust falls with that.
fn prior_with_duals(plan: &Plan) -> f64 {
    (f64::from(plan.mean_length) / SHORT_OPTION).powi(4).clamp(1.0, PRIOR)
}

impl PlainSearch {
    /// Posts its state before its first turn, and adds to its settings what has become due.
    fn update_settings(&mut self, env: Env<'_>, findings: &mut Findings) {
        if self.search.is_none() {
            // A listing that begins anew keeps the settings that it has been tuned to.
            let kept = findings.blackboard.get::<PlainState>().map(|state| state.settings.clone());
            findings.blackboard.post(PlainState::new(kept.unwrap_or_else(|| bare_settings(env))));
        }
        let state = PlainState::of(findings);
        let has_costs = env.query.wants.costs;
        let lacks_duals = has_costs && state.settings.warm_start.is_none();
        let bare_effort = env.passes(BARE_HEAD_STARTS * env.plan().tuning.head_start_passes);
        let is_long =
            env.query.kind == Kind::Count || has_costs || state.standing.effort > bare_effort;
        if is_long && !self.is_equipped {
            self.is_equipped = true;
            PlainState::tune(findings, |settings| equip(settings, env));
        }
        if lacks_duals && let Some(root) = findings.blackboard.get::<LpRoot>() {
            let duals = Arc::clone(&root.first);
            PlainState::tune(findings, |settings| settings.warm_start = Some(duals));
        }
    }
}

impl Method for PlainSearch {
    fn bid(&self, env: Env<'_>, findings: &Findings) -> Bid {
        let plan = env.plan();
        let has_duals = env.query.wants.costs && findings.blackboard.get::<LpRoot>().is_some();
        let prior = if has_duals && !plan.bounded { prior_with_duals(plan) } else { PRIOR };
        self.search.as_ref().map_or(Bid::unbegun(prior), |search| search.bid(prior))
    }

    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError> {
        let mut findings = turn.findings();
        self.update_settings(turn.env, &mut findings);
        let is_changed = std::mem::take(&mut PlainState::of_mut(&mut findings).is_changed);
        let settings = || PlainState::of(&findings).settings.clone();
        let search = match &mut self.search {
            Some(search) if is_changed => {
                search.change_settings(settings(), &findings);
                search
            }
            search => search.get_or_insert_with(|| turn.env.factory.search(turn.name, settings())),
        };
        drop(findings);
        let ending = search.work(turn)?;
        if ending == Ending::Finished {
            let mut findings = turn.findings();
            let state = PlainState::of_mut(&mut findings);
            state.standing = search.standing();
            state.spent += turn.spent;
            state.show_subtree(search.as_ref());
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
