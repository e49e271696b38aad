//! A run answers one question: it gives the portfolio turns, and makes an answer of its findings.

use super::bulletin::Bulletin;
use super::context::Context;
use super::findings::{Findings, Query, Termination};
use super::memory::MemoryPlan;
use super::method::{Deliver, Ending, Env};
use super::portfolio::Portfolio;
use super::scope::Scope;
use super::tree_search::{Outlook, Searcher, Start};
use crate::branching::BranchOrder;
use crate::cutoff::{Cutoff, NO_CUTOFF};
use crate::outcome::{Progress, SearchError};
use crate::path::Path;
use crate::problem::{Matrix, OptionId};
use crate::question::{Cheapest, Kind, Question, Ranking};
use crate::snapshot::{Backlog, Lineage};
use crate::tuning::Tuning;
use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

pub(crate) struct Run<Q: Question> {
    start: Start<Q>,
    query: Query,
    portfolio: Portfolio,
    answer: Option<Q::Value>,
    listing_pace: ListingPace,
    /// The cost of the last solution that the listener was given.
    announced: Cutoff,
    /// Whether the caller reports the progress itself.
    pub is_quiet: bool,
    /// The run stops at the end of the turn that passes this effort.
    pub most_effort: u64,
}

impl<Q: Question> Run<Q> {
    /// A run on one subproblem.
    pub fn new(context: &Context, question: Q, whole: Path) -> Self {
        let backlog = Backlog::of(vec![whole.clone().into()]);
        Self::within(context, question, backlog, Scope::Whole(whole))
    }

    /// A run that takes up a saved backlog.
    pub fn resumed(
        context: &Context,
        question: Q,
        backlog: Backlog<Q::Value>,
        scope: Scope,
        lineage: Lineage,
    ) -> Self {
        let mut run = Self::within(context, question, backlog, scope);
        run.start.whole = run.query.scope.whole().cloned();
        run.start.lineage = lineage;
        run
    }

    /// A run on the pieces of a backlog, whose solutions are those of the scope. If that is a whole, it
    /// must be one piece.
    pub fn within(
        context: &Context,
        question: Q,
        mut backlog: Backlog<Q::Value>,
        scope: Scope,
    ) -> Self {
        let query = Query {
            kind: Q::KIND,
            wants: question.wants(),
            multiplies: question.multiplies(),
            ignores_mirror_images: question.ignores_mirror_images(),
            ranker: question.ranker().unwrap_or_else(|| Cheapest::any(&context.setup.plan)),
            order: BranchOrder { is_guided: Q::KIND != Kind::Count, ..BranchOrder::default() },
            scope,
            bulletin: None,
            cutoff: NO_CUTOFF,
            start: Vec::new(),
            seed: 0,
        };
        let has_solution = !question.is_zero(&backlog.total);
        let best = Q::ranking(&mut backlog.total).map(std::mem::take).unwrap_or_default();
        Self {
            start: Start { question, backlog, lineage: Lineage::default(), whole: None },
            query,
            portfolio: Portfolio::new(Findings { best, has_solution, ..Findings::default() }),
            answer: None,
            listing_pace: ListingPace::default(),
            announced: NO_CUTOFF,
            is_quiet: false,
            most_effort: u64::MAX,
        }
    }

    pub fn question(&self) -> &Q {
        &self.start.question
    }

    pub fn set_cutoff(&mut self, cutoff: Cutoff) {
        self.query.cutoff = cutoff;
    }

    /// Wants only the solutions that cost as much as this one, which is known to be the cheapest.
    pub fn want_ties(&mut self, solution: &[OptionId], cost: u64) {
        self.query.cutoff = Cutoff::from(cost) + 1;
        self.announced = cost.into();
        let mut findings = self.portfolio.findings();
        findings.raise_lower_bound(cost, true);
        findings.add_solution(&self.query, solution);
    }

    /// Gives a search for the best a first lower bound, a seed for its heuristics, and options to begin from.
    /// If those are a solution, it is kept at once.
    pub fn guide(&mut self, matrix: &Matrix, start: Option<&[OptionId]>, seed: u64) {
        self.query.seed = seed;
        self.portfolio.findings().raise_lower_bound(matrix.least_total(), true);
        let Some(start) = start else { return };
        let options = matrix.with_fines(&matrix.topped_up(start));
        if matrix.is_solution(&options) && self.query.scope.region(Some(&options)).is_some() {
            self.portfolio.findings().add_solution(&self.query, &options);
        }
        self.query.start = start.to_vec();
    }

    pub fn set_seed(&mut self, seed: u64) {
        self.query.seed = seed;
    }

    /// Posts its incumbent and its lower bound from now on.
    pub fn post_to(&mut self, bulletin: &Arc<Bulletin>) {
        self.query.bulletin = Some(Arc::clone(bulletin));
        self.portfolio.findings().add_solutions(&self.query, Ranking::default());
        self.post_lower_bound();
    }

    fn post_lower_bound(&self) {
        if let Some(bulletin) = &self.query.bulletin {
            bulletin.post_lower_bound(self.portfolio.lower_bound(&self.query));
        }
    }

    /// Has the search try first the options that have been seen in the fewest covers. The heuristics
    /// know nothing of those, and get a new seed so as to find another cover each time.
    pub fn prefer_rare(&mut self, appearances: &Arc<[AtomicU32]>, seed: u64) {
        self.query.seed = seed;
        self.query.order.appearances = Some(Arc::clone(appearances));
    }

    /// Has the search try the branches of each node in an order that depends on the seed.
    pub fn shuffle(&mut self, seed: Option<u64>) {
        self.query.order.is_shuffled = seed.is_some();
        self.query.order.seed = seed;
    }

    /// How it would go on, if it has begun and not finished.
    pub fn outlook(&self, context: &Context) -> Option<Outlook<Q::Value>> {
        let first = self.searches().next()?;
        let leading = self.portfolio.leading_search();
        // In a count, any other method that leads is a dynamic programme.
        let dp_leads_from = if leading.is_some_and(|leading| std::ptr::addr_eq(leading, first)) {
            context.cache.decomposition().map_or(f64::INFINITY, |tree| tree.states)
        } else {
            0.0
        };
        Some(first.outlook(dp_leads_from))
    }

    /// Works until it has the answer or must stop, on at most so many threads.
    pub fn go_on(
        &mut self,
        context: &mut Context,
        most_threads: usize,
        deliver: Deliver<'_>,
    ) -> Result<Ending, SearchError> {
        let mut memory = context.memory_plan()?;
        memory.threads = memory.threads.min(most_threads);
        // One solution is too small to matter, unless memory is short.
        if Q::KEEPS_SOLUTIONS && (context.memory().limit.is_some() || self.keeps_many()) {
            memory = memory.with_room_for_answer();
        }
        while self.answer.is_none() {
            if self.is_spent() {
                return Ok(Ending::Stopped);
            }
            let ending = self.take_turns(context, memory, deliver)?;
            self.announce(context);
            self.post_lower_bound();
            self.take_answer();
            if ending == Ending::Found {
                return Ok(ending);
            } else if self.answer.is_some() {
                break;
            } else if self.is_within_gap(context)
                || context.limits.are_reached()
                || self.is_quiet && context.reporter.is_due()
            {
                return Ok(Ending::Stopped);
            } else if context.reporter.is_due() {
                let progress = self.progress(context);
                context.reporter.report(&progress);
            }
            if Q::KIND == Kind::List && self.portfolio.is_between_turns() {
                self.help_listing(context);
            }
        }
        Ok(Ending::Finished)
    }

    fn keeps_many(&self) -> bool {
        Q::KIND == Kind::Choose && !self.query.wants.just_one
    }

    fn announce(&mut self, context: &mut Context) {
        if let Some(listener) = context.listener.as_mut().filter(|_| self.query.wants.costs)
            && let Some((cost, solution)) = self.portfolio.findings().incumbent(&self.query)
            && Cutoff::from(cost) < self.announced
        {
            self.announced = cost.into();
            listener(solution);
        }
    }

    /// Whether all the solutions that are wanted are found, and proved to be near enough to the best.
    pub fn is_within_gap(&self, context: &Context) -> bool {
        let Some(gap) = context.limits.gap.filter(|_| self.query.wants.costs) else { return false };
        let findings = self.portfolio.findings();
        u64::try_from(self.query.ranker.cutoff(&findings.best))
            .is_ok_and(|cost| gap.holds(cost, findings.lower_bound))
    }

    /// Whether it has come to the end of a turn after its most effort.
    pub fn is_spent(&self) -> bool {
        self.portfolio.is_between_turns() && self.effort() >= self.most_effort
    }

    pub fn effort(&self) -> u64 {
        self.portfolio.effort()
    }

    /// Runs the turns that are under way, or else those that are due.
    fn take_turns(
        &mut self,
        context: &mut Context,
        memory: MemoryPlan,
        deliver: Deliver<'_>,
    ) -> Result<Ending, SearchError> {
        let env = Env {
            query: &self.query,
            factory: &self.start,
            setup: &context.setup,
            limits: &context.limits,
            memory,
            cache: &context.cache,
            engines: &context.engines,
            threads: &context.threads,
            gauge: context.gauge.as_ref(),
            deliver,
            report_due: context.reporter.due,
            methods: context.methods,
            is_nested: context.is_nested,
            effort: self.portfolio.recent_effort(),
        };
        self.portfolio.take_turns(env, &mut context.own_stats)
    }

    /// The tree searches for the question itself, the plain one first.
    fn searches(&self) -> impl Iterator<Item = &Searcher<Q>> {
        self.portfolio.searches().filter_map(|search| (search as &dyn Any).downcast_ref())
    }

    /// Takes the answer, if a method has ended the run. The methods then give back their engines.
    fn take_answer(&mut self) {
        let Some(termination) = self.portfolio.findings().termination.take() else { return };
        let mut answer = match termination {
            Termination::Searched => self.searches().find_map(Searcher::answer).cloned(),
            _ => None,
        }
        .unwrap_or_else(|| self.start.backlog.total.clone());
        if let Some(ranking) = Q::ranking(&mut answer) {
            *ranking = std::mem::take(&mut self.portfolio.findings().best);
        } else if let (Termination::Counted(count), Some(total)) =
            (termination, Q::count(&mut answer))
        {
            *total = count;
        }
        self.answer = Some(answer);
        self.portfolio.disband();
    }

    /// Only the first search may deliver solutions, or some would come twice. So when a helper finds
    /// one, that search starts again from there, and the helpers rest. If it later goes long without
    /// a solution, all methods begin anew on the work that is left.
    fn help_listing(&mut self, context: &Context) {
        let effort = self.effort();
        let delivered = self.portfolio.findings().delivered;
        let found = std::mem::take(&mut self.portfolio.findings().best);
        if delivered == 0 {
            if let Some((_, solution)) = self.query.ranker.cheapest(&found) {
                self.start.backlog.put_first(solution);
                let backlog = self.start.backlog.clone();
                let lister =
                    self.portfolio.first_search().map(|it| (it as &mut dyn Any).downcast_mut());
                let lister: &mut Searcher<Q> = lister.flatten().expect("it has begun");
                lister.start_again(backlog);
            }
        } else if self.listing_pace.is_dry(delivered, effort, &context.setup.plan.tuning) {
            log::debug!("at {effort}: the listing has run dry, and asks for help");
            self.start.backlog = self.snapshot();
            self.query.scope = Scope::Unknown;
            self.portfolio.begin_anew();
        }
    }

    /// Takes the work back from the engines, so that it can go on under other settings.
    pub fn recall_work(&mut self) {
        self.portfolio.recall_work();
    }

    /// Hands on the solution at which a listing on one thread has paused.
    pub fn show_solution(&self, receive: &mut dyn FnMut(&[OptionId])) {
        self.searches().next().expect("it has begun").show_solution(receive);
    }

    /// The search that has had the most effort, and so has the most to lose.
    fn furthest(&self) -> Option<&Searcher<Q>> {
        self.searches().reduce(|one, other| if other.effort() > one.effort() { other } else { one })
    }

    /// All that is known and all that is left to do. The run itself can go on.
    pub fn snapshot(&self) -> Backlog<Q::Value> {
        if let Some(answer) = &self.answer {
            return Backlog { total: answer.clone(), ..Backlog::of(Vec::new()) };
        }
        let backlog = self.furthest().map(|search| search.snapshot());
        let mut backlog = backlog.unwrap_or_else(|| self.start.backlog.clone());
        self.add_best(&mut backlog.total);
        backlog
    }

    /// Which method has left the work of [`Self::snapshot`], and after what effort.
    pub fn lineage(&self) -> Lineage {
        self.furthest().map_or_else(|| self.start.lineage.clone(), Searcher::lineage)
    }

    /// The value of the solutions that have been found so far.
    pub fn so_far(&self) -> Q::Value {
        if let Some(answer) = &self.answer {
            return answer.clone();
        }
        let total = self.furthest().map(|search| search.so_far());
        let mut total = total.unwrap_or_else(|| self.start.backlog.total.clone());
        self.add_best(&mut total);
        total
    }

    fn add_best(&self, total: &mut Q::Value) {
        if let Some(ranking) = Q::ranking(total) {
            self.query.ranker.merge(ranking, self.portfolio.findings().best.clone());
        }
    }

    /// The answer itself, once the run is finished.
    pub fn answer(&self) -> Option<&Q::Value> {
        self.answer.as_ref()
    }

    /// The cheapest solution in that answer, if it keeps any.
    pub fn solution(&self) -> Option<&[OptionId]> {
        Some(self.question().cheapest(self.answer()?)?.1)
    }

    /// A cost that no solution is below, unless there is proved to be none.
    pub fn lower_bound(&self) -> Option<u64> {
        match &self.answer {
            Some(answer) => self.question().cheapest(answer).map(|(cost, _)| cost),
            None => Some(self.portfolio.lower_bound(&self.query)),
        }
    }

    /// The same as it was at the end of the last turn, which no stop can have changed.
    pub fn settled_lower_bound(&self) -> Option<u64> {
        let latest = self.lower_bound()?;
        let settled = self.portfolio.findings().lower_bound;
        Some(if self.answer.is_some() { latest } else { latest.min(settled) })
    }

    fn progress(&self, context: &Context) -> Progress {
        let has_costs = self.query.wants.costs;
        let solutions = match Q::KIND {
            Kind::List => (self.listing_pace.earlier + self.portfolio.findings().delivered).into(),
            Kind::Count => {
                let so_far = self.so_far();
                self.question().progress(&so_far)
            }
            Kind::Choose => self.portfolio.findings().best.entrants().into(),
        };
        let best = self.portfolio.findings().incumbent(&self.query).map(|it| it.0);
        Progress {
            solutions,
            nodes: context.stats().nodes,
            share_done: self.furthest().map_or(0.0, |search| search.share_done()),
            best_cost: best.filter(|_| has_costs),
            lower_bound: self.lower_bound().filter(|_| has_costs),
        }
    }
}

impl Run<Cheapest> {
    /// Converts the solutions so far, the cheapest first. They may be very many, so none is copied.
    pub fn map_solutions<T>(&self, convert: impl Fn(&[OptionId]) -> T) -> Vec<T> {
        if let Some(answer) = &self.answer {
            return answer.solutions().map(convert).collect();
        }
        let unshared = self.furthest().map(Searcher::so_far).unwrap_or_default();
        let findings = self.portfolio.findings();
        unshared.union(&findings.best).take(self.question().top()).map(convert).collect()
    }
}

/// How long a listing has gone without a solution.
#[derive(Default)]
struct ListingPace {
    /// What it had delivered when its methods last began anew, and what it has since.
    earlier: u64,
    since: u64,
    /// The effort at the end of the last turn that delivered.
    began: u64,
}

impl ListingPace {
    /// Whether it has gone far longer than usual without a solution. If so, its methods must begin anew.
    fn is_dry(&mut self, delivered: u64, effort: u64, tuning: &Tuning) -> bool {
        if delivered > self.since {
            self.since = delivered;
            self.began = effort;
        }
        let usual = self.began / (self.earlier + self.since);
        let is_dry = effort - self.began > tuning.head_start.max(tuning.dry_listing * usual);
        if is_dry {
            self.earlier += std::mem::take(&mut self.since);
        }
        is_dry
    }
}
