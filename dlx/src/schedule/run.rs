//! One search for the answer to one question, from its first round to its last.

use super::contest::Standing;
use super::context::Context;
use super::engine::Engine;
use super::memory::Shares;
use super::mirrors;
use super::review::{Change, Review};
use super::round::{Deliver, Method, Round, RoundEnd};
use super::task::Task;
use super::trials::Lesson;
use crate::cost::NO_BAR;
use crate::outcome::{Progress, SearchError};
use crate::path::Path;
use crate::problem::OptionId;
use crate::question::{Kind, Question};
use crate::search::{Search, Strategy};
use crate::snapshot::{Backlog, Paused};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// Why [`Run::go_on`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Finished,
    /// The receiver of a solution asked for a pause.
    Found,
    /// A limit is reached.
    Stopped,
}

/// The engines hold part of the innermost backlog.
pub(crate) struct Run<Q: Question> {
    pub question: Q,
    backlog: Backlog<Q::Value>,
    /// The backlog as it was at first, for starting again by a better method.
    start: Backlog<Q::Value>,
    /// The steps that all of that backlog's pieces have in common.
    root: Path,
    tasks: Vec<Task<Q>>,
    method: Method,
    review: Review,
    delivered: AtomicU64,
    /// The highest lower bound that was known when the search last started again.
    earlier_floor: u64,
    /// Whether the caller reports the progress itself.
    pub is_quiet: bool,
    /// The search stops at its first review after this effort.
    pub most_effort: u64,
}

impl<Q: Question> Run<Q> {
    pub fn new(context: &Context, question: Q, backlog: Backlog<Q::Value>) -> Self {
        let pieces =
            backlog.pending.iter().chain(backlog.products.iter().map(|product| &product.rest));
        let paths = pieces.map(|piece| &piece.subproblem.path);
        let root = paths.reduce(|one, other| one.common_start(other)).cloned().unwrap_or_default();
        let (review, method) = Review::new(&context.setup.plan, &question);
        Self {
            start: backlog.clone(),
            question,
            backlog,
            root,
            tasks: Vec::new(),
            method,
            review,
            delivered: AtomicU64::new(0),
            earlier_floor: 0,
            is_quiet: false,
            most_effort: u64::MAX,
        }
    }

    /// Has the search try first the options that have been seen in the fewest covers.
    pub fn prefer_rare(&mut self, appearances: &Arc<[AtomicU32]>) {
        self.method.strategy.branching.order.appearances = Some(Arc::clone(appearances));
    }

    /// Has the search try the ways of each node in an order that depends on the seed.
    pub fn shuffle(&mut self, seed: Option<u64>) {
        let order = &mut self.method.strategy.branching.order;
        (order.is_shuffled, order.seed) = (seed.is_some(), seed);
    }

    /// The strategy, without all that only the memo and independent parts make worth while.
    pub fn plain_strategy(&self) -> Strategy {
        let mut strategy = self.method.strategy.clone();
        strategy.branching.seeks_parts = false;
        if strategy.branching.rule.is_narrow() {
            strategy.branching.rule = Default::default();
        }
        strategy
    }

    /// Searches on, on at most so many threads.
    pub fn go_on(
        &mut self,
        context: &mut Context,
        most_threads: usize,
        deliver: Deliver<'_>,
    ) -> Result<Ending, SearchError> {
        let mut shares = context.shares()?;
        shares.threads = shares.threads.min(most_threads);
        if Q::KEEPS_SOLUTIONS {
            shares = shares.with_room_for_answer();
        }
        loop {
            if !self.backlog.is_done() || self.is_busy() {
                while self.effort() >= self.review.due {
                    if self.is_spent() || !self.hold_review(context, shares)? {
                        return Ok(Ending::Stopped);
                    }
                }
            }
            let end = self.round(context, shares, deliver)?;
            match end {
                RoundEnd::Finished if self.backlog.is_done() => return Ok(Ending::Finished),
                RoundEnd::Finished => self.backlog.fold_innermost(&self.question),
                RoundEnd::Break => {}
                #[cfg(feature = "parallel")]
                RoundEnd::Stuck => self.recall_work(context),
                RoundEnd::Stopped => return Ok(Ending::Stopped),
                RoundEnd::Found => return Ok(Ending::Found),
            }
            if context.reporter.is_due() {
                if self.is_quiet {
                    return Ok(Ending::Stopped);
                }
                let progress = self.progress(context);
                context.reporter.report(&progress);
            }
        }
    }

    /// Whether it has come to a review after its most effort.
    pub fn is_spent(&self) -> bool {
        self.effort() >= self.review.due.max(self.most_effort)
    }

    fn is_busy(&self) -> bool {
        self.tasks.iter().any(|task| task.piece.is_some())
    }

    /// The effort of the busiest thread.
    pub fn effort(&self) -> u64 {
        self.tasks.iter().map(|task| task.effort).max().unwrap_or(0)
    }

    fn round(
        &mut self,
        context: &mut Context,
        shares: Shares,
        deliver: Deliver<'_>,
    ) -> Result<RoundEnd, SearchError> {
        let dive_share = context.setup.plan.tuning.dive_share;
        for thread in self.tasks.len()..shares.threads {
            self.tasks.push(Task::new(thread, self.question.clone(), dive_share));
        }
        if context.workers.len() < shares.threads {
            context.workers.resize_with(shares.threads, Default::default);
        }
        let is_factor = !self.backlog.products.is_empty();
        let is_single = matches!(&self.start.pending[..], [only] if only.multiplier.is_none());
        let round = Round {
            setup: &context.setup,
            limits: &context.limits,
            shares,
            question: &self.question,
            method: &self.method,
            outer_bar: if is_factor { self.question.bar(&self.backlog.total) } else { NO_BAR },
            backlog: Mutex::new(self.backlog.innermost()),
            whole: (is_single && !is_factor && self.start.products.is_empty())
                .then_some(&self.root),
            lesson: Mutex::new(None),
            deliver,
            delivered: &self.delivered,
            wants_pause: AtomicBool::new(false),
            review_due: self.review.due,
            report_due: context.reporter.due,
        };
        let mut threads = context.workers.iter_mut().zip(&mut self.tasks).take(shares.threads);
        let end = match shares.threads {
            #[cfg(feature = "parallel")]
            2.. => context.threads.round(&round, threads.collect()),
            _ => round.work(threads.next().expect("there is a thread"), |_, _| None),
        }?;
        let lesson = round.lesson.into_inner().ok().flatten();
        context.own_stats.memo_hits +=
            self.tasks.iter_mut().map(|it| std::mem::take(&mut it.evaluator.hits)).sum::<u64>();
        if let Some(lesson) = lesson {
            self.learn(context, lesson);
        }
        Ok(end)
    }

    /// A trial of the whole search has found no solution, or one for a listing to start from.
    fn learn(&mut self, context: &mut Context, lesson: Lesson) {
        if self.delivered.load(Relaxed) == 0 {
            self.leave_work(context);
            let around = |solution: Vec<OptionId>| self.start.pending[0].around(&solution);
            (self.backlog.pending, self.backlog.products) =
                (lesson.solution.map_or(Vec::new(), around), Vec::new());
            self.start = self.backlog.clone();
        }
    }

    /// Returns false if the review was stopped.
    #[inline(never)]
    fn hold_review(&mut self, context: &mut Context, shares: Shares) -> Result<bool, SearchError> {
        let spared: f64 = self.tasks.iter().map(|task| task.evaluator.spared as f64).sum();
        let spent: u64 = self.tasks.iter().map(|task| task.effort).sum();
        let cheapest =
            self.question.cheapest(&self.backlog.total).filter(|_| self.question.wants().costs);
        let gap = |(cost, _): (u64, _)| {
            Some(1.0 - self.lower_bound(context)? as f64 / cost.max(1) as f64)
        };
        let standing = Standing {
            effort: self.effort(),
            share_done: self.share_done(context),
            memo_gain: 1.0 + spared / spent.max(1) as f64,
            gap: cheapest.and_then(gap),
            may_start_again: self.delivered.load(Relaxed) == 0,
            root: &self.root,
        };
        // Probes need the spare engine.
        self.tasks.first_mut().into_iter().for_each(|task| task.trials.cancel());
        let Some(change) =
            self.review.hold((context, shares), &self.question, &self.method, standing)?
        else {
            return Ok(false);
        };
        let Change { method, plan, mut starts_again, is_new, symmetry_budget, times_left } = change;
        // A shard or a resumed search has many pieces, and little symmetry in each.
        if let Some(budget) = symmetry_budget
            .filter(|_| self.start.pending.len() <= 4 && self.start.products.is_empty())
        {
            let reduction =
                mirrors::reduce(context, &self.question, self.start.pending.clone(), budget)?;
            let pays = starts_again
                || self.effort() == 0
                || (1.0 + times_left) / reduction.gain < times_left;
            let pieces = reduction.pieces.filter(|_| pays);
            self.review.vain_symmetry_budget = match (reduction.is_cut_short, &pieces) {
                (false, _) => Some(u64::MAX),
                (true, None) => Some(budget),
                (true, Some(_)) => None,
            };
            if let Some(pieces) = pieces {
                (self.start.pending, starts_again) = (pieces, true);
            }
        }
        if starts_again {
            self.start_again(context);
        } else if is_new {
            self.recall_work(context);
        }
        self.method = method;
        plan.into_iter().for_each(|plan| context.set_plan(plan));
        Ok(true)
    }

    fn start_again(&mut self, context: &mut Context) {
        self.earlier_floor = self.lower_bound(context).unwrap_or(0);
        let found = (Q::KIND == Kind::Choose).then(|| self.so_far(context));
        self.leave_work(context);
        self.backlog = self.start.clone();
        found.into_iter().for_each(|found| self.question.merge(&mut self.backlog.total, found));
    }

    fn leave_work(&mut self, context: &mut Context) {
        context.engines().for_each(Engine::abandon);
        self.tasks.iter_mut().for_each(Task::reset);
    }

    /// Takes the work back from the engines, so that it can go on under other settings.
    pub fn recall_work(&mut self, context: &mut Context) {
        let remainders = self.look(context, |paused, search| paused.remainder(search));
        self.backlog.innermost().absorb(&self.question, remainders);
        self.leave_work(context);
    }

    /// Drops the memo too, since the context has a new one.
    pub fn forget_memo(&mut self, context: &mut Context) {
        self.recall_work(context);
        (self.method.memory, self.review.due) = (None, 0);
    }

    /// Looks at each search that is in the middle of a piece.
    fn look<R>(&self, context: &Context, look: impl Fn(Paused<'_, Q>, &Search<'_>) -> R) -> Vec<R> {
        let threads = self.tasks.iter().zip(&context.workers);
        threads
            .filter_map(|(task, worker)| {
                worker.main.peek(|search| Some(look(task.paused()?, search)))?
            })
            .collect()
    }

    /// All that is known and all that is left to do. The search itself can go on.
    pub fn snapshot(&self, context: &Context) -> Backlog<Q::Value> {
        let mut backlog = self.backlog.clone();
        let remainders = self.look(context, |paused, search| paused.remainder(search));
        backlog.innermost().absorb(&self.question, remainders);
        backlog
    }

    /// The answer, of the solutions that have been found.
    pub fn so_far(&self, context: &Context) -> Q::Value {
        let mut total = self.backlog.total.clone();
        if self.backlog.products.is_empty() {
            let known = |paused: Paused<'_, Q>, search: &Search<'_>| {
                let value = paused.evaluator.so_far(search.residue.taken(), Clone::clone);
                paused.piece.scale(&self.question, value)
            };
            self.look(context, known)
                .into_iter()
                .for_each(|it| self.question.merge(&mut total, it));
        }
        total
    }

    /// The answer itself, once the search is finished.
    pub fn total(&self) -> &Q::Value {
        &self.backlog.total
    }

    /// A cost that no solution is below, unless there is proved to be none.
    pub fn lower_bound(&self, context: &Context) -> Option<u64> {
        let is_factor = !self.backlog.products.is_empty();
        let engines = self.look(context, |paused, search| {
            // Its latest finds are not in the total yet.
            let known =
                paused.evaluator.so_far(search.residue.taken(), |it| self.question.sample_of(it));
            let found = self
                .question
                .cheapest(&known)
                .map(|it| it.0.saturating_add(paused.piece.offset(&self.question)));
            found.into_iter().chain(paused.floor(search)).min().filter(|_| !is_factor)
        });
        let found = self.question.cheapest(&self.backlog.total).map(|(cost, _)| cost);
        let least = engines.into_iter().chain([found, self.backlog.floor()]).flatten().min();
        least.map(|least| least.max(self.earlier_floor))
    }

    fn share_done(&self, context: &Context) -> f64 {
        let left = self.look(context, |paused, search| paused.piece.share * search.shares().1);
        (1.0 - self.backlog.share() - left.iter().sum::<f64>()).clamp(0.0, 1.0)
    }

    fn progress(&self, context: &Context) -> Progress {
        let has_costs = self.question.wants().costs;
        let solutions = match Q::KIND {
            Kind::List => self.delivered.load(Relaxed).into(),
            Kind::Count => self.question.progress(&self.so_far(context)),
            Kind::Choose => self.question.progress(&self.backlog.total),
        };
        Progress {
            solutions,
            nodes: context.stats().nodes,
            share_done: self.share_done(context),
            best_cost: self
                .question
                .cheapest(&self.backlog.total)
                .map(|it| it.0)
                .filter(|_| has_costs),
            lower_bound: has_costs.then(|| self.lower_bound(context)).flatten(),
        }
    }
}
