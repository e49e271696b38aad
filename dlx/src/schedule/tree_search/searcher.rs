//! One method's tree search: its backlog of pieces, and the workers that are searching some of them.

use super::pace::{Pace, Standing};
use super::round::{Round, RoundEnd};
use super::worker::Worker;
use crate::branching::Rule;
use crate::count::Count;
use crate::lock::lock;
use crate::outcome::SearchError;
use crate::plan::Plan;
use crate::problem::OptionId;
use crate::question::{Kind, Question};
use crate::schedule::bid::Bid;
use crate::schedule::engine::Setup;
use crate::schedule::findings::{Findings, ReducedRoot, Termination};
use crate::schedule::method::{Ending, TreeSearch, Turn};
use crate::schedule::settings::Settings;
use crate::search::{Search, Strategy};
use crate::snapshot::{Backlog, Lineage, Paused, Piece};
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex};

/// New settings are expected to be this many times as quick. So a search starts again under them if
/// it has over three times its effort left.
const NEW_SETTINGS_SPEEDUP: f64 = 4.0 / 3.0;

/// The branch that takes an option is far smaller than the branch without it, and comes first. So a
/// search that branches on single options has about this many times as much left as it seems to.
const LOPSIDEDNESS: f64 = 8.0;

/// When a restart is weighed, the effort left is taken to be at most so many times the effort so far.
const MOST_TIMES_LEFT: f64 = 16.0;

/// A search of up to so many head starts always starts again, which keeps its work in one piece.
const YOUNG_HEAD_STARTS: u64 = 4;

/// What an estimate needs to know of a count that has been broken off.
pub(crate) struct Outlook<V = Count> {
    pub plan: Arc<Plan>,
    pub strategy: Strategy,
    /// All the work of the search, with symmetric pieces left out.
    pub start: Vec<Piece<V>>,
    /// Its effort on that, and how many times as long that would have taken without the memo.
    pub effort: f64,
    pub memo_gain: f64,
    /// The run's effort from which a dynamic programme takes the lead, which may be 0 or infinite.
    pub dp_leads_from: f64,
}

/// Its workers search pieces of the innermost backlog, and that backlog no longer lists those.
pub(in crate::schedule) struct Searcher<Q: Question> {
    question: Q,
    settings: Settings,
    backlog: Backlog<Q::Value>,
    /// The backlog as it was at first, for starting again.
    start: Backlog<Q::Value>,
    /// Which method had the backlog before this run, and what it had spent.
    lineage: Lineage,
    /// The effort of earlier runs that `start` already includes. It is 0 once the root has been reduced.
    effort_in_start: u64,
    workers: Vec<Worker<Q>>,
    /// Its effort in all turns.
    effort: u64,
    standing: Standing,
    /// How quickly it gets through its tree, and closes the gap between the cutoff and the lower bound.
    tree_pace: Pace,
    gap_pace: Option<Pace>,
}

impl<Q: Question> Searcher<Q> {
    pub fn new(
        question: Q,
        backlog: Backlog<Q::Value>,
        lineage: Lineage,
        settings: Settings,
    ) -> Self {
        let done = if lineage.effort > 0 { 1.0 - backlog.share() } else { 0.0 };
        Self {
            question,
            settings,
            start: backlog.clone(),
            backlog,
            effort_in_start: lineage.effort,
            lineage,
            workers: Vec::new(),
            effort: 0,
            standing: Standing::default(),
            tree_pace: Pace::starting_at(0, done),
            gap_pace: None,
        }
    }

    /// Its effort, with that of the earlier runs whose work it carries on.
    pub fn effort(&self) -> u64 {
        self.lineage.effort + self.effort
    }

    pub fn lineage(&self) -> Lineage {
        Lineage { effort: self.effort(), ..self.lineage.clone() }
    }

    pub fn outlook(&self, dp_leads_from: f64) -> Outlook<Q::Value> {
        Outlook {
            plan: Arc::clone(&self.settings.plan),
            strategy: self.settings.strategy.clone(),
            start: self.start.pending.clone(),
            effort: self.standing.effort as f64,
            memo_gain: self.standing.memo_gain,
            dp_leads_from,
        }
    }

    /// Drops the pieces in hand. It keeps one engine, since another method might take the last that there is room for.
    fn leave_work(&mut self) {
        let first = self.workers.drain(..).next();
        self.workers
            .extend(first.map(|worker| Worker::new(0, worker.engine, self.question.clone())));
    }

    pub fn start_again(&mut self, backlog: Backlog<Q::Value>) {
        self.leave_work();
        self.lineage.effort = self.effort_in_start;
        let done = if self.effort_in_start > 0 { 1.0 - backlog.share() } else { 0.0 };
        self.tree_pace = Pace::starting_at(0, done);
        self.gap_pace = None;
        self.standing = Standing::default();
        self.start = backlog.clone();
        self.backlog = backlog;
    }

    /// Whether it should start again, if it would then be so many times as quick.
    fn should_start_again(&self, speedup: f64, findings: &Findings) -> bool {
        let lost = self.standing.effort + self.lineage.effort - self.effort_in_start;
        let is_young = lost <= YOUNG_HEAD_STARTS * self.settings.plan.tuning.head_start;
        let lost = lost as f64;
        // The estimate is rough. Within these limits, a twofold speedup is always worth the work that
        // is lost, and a slight one never is.
        let left = self.standing.effort_left.clamp(lost, MOST_TIMES_LEFT * lost);
        findings.delivered == 0 && (is_young || (lost + left) / speedup <= left)
    }

    /// Makes the latest reduced root its start, and starts again from there if that should pay.
    fn adopt_reduced_root(&mut self, findings: &Findings) {
        let Some(root) = &findings.reduced_root else { return };
        // Each piece takes a node at least, and with the simplex a few nodes may be the whole search.
        let nodes: u64 = self.workers.iter().map(|worker| worker.nodes).sum();
        let has_too_many_pieces = root.pieces.len() as u64 > nodes;
        // In a dynamic programme, the memo already spares the work that recurs.
        let is_dp = self.settings.strategy.branching.rule.is_narrow();
        // A listing may have been sent to a helper's solution, which it must not lose.
        let is_listing = Q::KIND == Kind::List && findings.has_solution;
        if root.reductions <= self.lineage.reductions || has_too_many_pieces || is_dp || is_listing
        {
            return;
        }
        self.lineage.reductions = root.reductions;
        self.effort_in_start = 0;
        self.start = backlog_of(&self.question, root);
        if self.should_start_again(root.speedup, findings) {
            log::debug!(
                "a search starts again on the reduced root, after {}",
                self.standing.effort
            );
            self.start_again(self.start.clone());
        }
    }

    /// Looks at each search that is in the middle of a piece.
    fn look<R>(&self, mut look: impl FnMut(Paused<'_, Q>, &Search<'_>) -> R) -> Vec<R> {
        let look = |worker: &Worker<Q>| {
            let paused = worker.paused()?;
            lock(&worker.engine).peek(|search| look(paused, search))
        };
        self.workers.iter().filter_map(look).collect()
    }

    pub fn show_solution(&self, receive: &mut dyn FnMut(&[OptionId])) {
        self.look(|_, search| receive(search.residue.taken()));
    }

    /// All that it knows and has left to do. It can go on.
    pub fn snapshot(&self) -> Backlog<Q::Value> {
        let mut backlog = self.backlog.clone();
        let remainders = self.look(|paused, search| paused.remainder(search));
        backlog.innermost().absorb(&self.question, remainders);
        backlog
    }

    /// The value of the solutions that it has found so far.
    pub fn so_far(&self) -> Q::Value {
        let mut total = self.backlog.total.clone();
        if self.backlog.products.is_empty() {
            self.look(|paused, search| {
                let value = paused.evaluator.so_far(search.residue.taken(), Clone::clone);
                self.question.merge(&mut total, paused.piece.scale(&self.question, value));
            });
        }
        total
    }

    fn is_finished(&self) -> bool {
        self.backlog.is_done() && self.workers.iter().all(|worker| worker.piece.is_none())
    }

    pub fn answer(&self) -> Option<&Q::Value> {
        self.is_finished().then_some(&self.backlog.total)
    }

    pub fn share_done(&self) -> f64 {
        let left = self.look(|paused, search| paused.piece.share * search.shares().1);
        (1.0 - self.backlog.share() - left.iter().sum::<f64>()).clamp(0.0, 1.0)
    }

    /// The least that a solution can cost, of those that it has not shared.
    fn lower_bound(&self) -> u64 {
        let engines = self.look(|paused, search| {
            let known =
                paused.evaluator.so_far(search.residue.taken(), |it| self.question.sample_of(it));
            let offset = paused.piece.offset(&self.question);
            let found = self.question.cheapest(&known).map(|it| it.0.saturating_add(offset));
            found.into_iter().chain(paused.lower_bound(search)).min()
        });
        let engines = engines.into_iter().filter(|_| self.backlog.products.is_empty());
        engines.chain([self.backlog.lower_bound()]).flatten().min().unwrap_or(0)
    }

    /// Estimates the effort left from its pace through the tree. With costs it also looks at how fast
    /// the gap closes, and takes the nearer end.
    fn update_standing(&mut self, turn: &Turn<'_>) {
        let effort = self.standing.effort;
        let spared: f64 = self.workers.iter().map(|worker| worker.evaluator.spared as f64).sum();
        self.standing.memo_gain = 1.0 + spared / effort.max(1) as f64;
        self.standing.effort_left = self.tree_pace.effort_left(effort, self.share_done(), 1.0);
        if let Rule::Fractions | Rule::Dive = self.settings.strategy.branching.rule {
            self.standing.effort_left *= LOPSIDEDNESS;
        }
        let cutoff = turn.findings().cutoff(turn.env.query);
        if self.question.wants().costs && self.settings.is_best_first && cutoff <= u64::MAX.into() {
            let lower_bound = self.lower_bound() as f64;
            let pace = self.gap_pace.get_or_insert(Pace::starting_at(effort, lower_bound));
            let by_gap = pace.effort_left(effort, lower_bound, cutoff as f64);
            self.standing.effort_left = self.standing.effort_left.min(by_gap);
        }
    }

    /// The pool, with a worker for each of its threads, if the search should use it now.
    #[cfg(feature = "parallel")]
    fn spread<'t>(&mut self, turn: &Turn<'t>) -> Option<&'t rayon::ThreadPool> {
        let env = turn.env;
        let tuning = &self.settings.plan.tuning;
        let is_long = self.effort >= tuning.head_start && self.workers[0].may_share(tuning);
        let is_wanted = turn.threads > 1 && (is_long || self.workers.len() > 1);
        let pool = is_wanted.then(|| env.threads.pool(turn.threads))??;
        while self.workers.len() < turn.threads
            && let Some(engine) = env.engines.lend(turn.name, env.memory.engines)
        {
            self.workers.push(Worker::new(self.workers.len(), engine, self.question.clone()));
        }
        Some(pool)
    }

    fn round(&mut self, turn: &mut Turn<'_>) -> Result<RoundEnd, SearchError> {
        #[cfg(feature = "parallel")]
        let pool = self.spread(turn);
        let env = turn.env;
        let settings = &self.settings;
        let memory = settings.uses_memo.then(|| env.memo(&settings.strategy.branching.rule));
        let round = Round {
            env,
            question: &self.question,
            setup: &Setup { plan: Arc::clone(&settings.plan), ..*env.setup },
            settings,
            memory: memory.flatten(),
            findings: turn.findings,
            is_factor: !self.backlog.products.is_empty(),
            backlog: Mutex::new(self.backlog.innermost()),
            allowance: turn.allowance.saturating_sub(turn.spent),
            beside: turn.beside,
            spent: Default::default(),
            found: Default::default(),
            delivered: Default::default(),
            wants_pause: Default::default(),
        };
        let alone = |workers: &mut [Worker<Q>]| {
            // A search that has led on several threads may have a piece on each.
            let busy = workers.iter().position(|worker| worker.piece.is_some());
            round.work(&mut workers[busy.unwrap_or(0)], |_, _| None)
        };
        #[cfg(feature = "parallel")]
        let end = match pool {
            Some(pool) => super::sharing::round(&round, &mut self.workers, pool),
            None => alone(&mut self.workers),
        };
        #[cfg(not(feature = "parallel"))]
        let end = alone(&mut self.workers);
        let [spent, found, delivered] =
            [round.spent, round.found, round.delivered].map(AtomicU64::into_inner);
        turn.spent += spent;
        turn.found += found + delivered;
        self.effort += spent;
        self.standing.effort += spent;
        if delivered > 0 {
            let mut findings = turn.findings();
            findings.delivered += delivered;
            findings.has_solution = true;
        }
        end
    }
}

impl<Q: Question> TreeSearch for Searcher<Q> {
    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError> {
        self.adopt_reduced_root(&turn.findings());
        if self.workers.is_empty() {
            let Some(engine) = turn.borrow_engine() else {
                self.standing.effort_left = f64::INFINITY;
                return Ok(Ending::Finished);
            };
            self.workers.push(Worker::new(0, engine, self.question.clone()));
        }
        let ending = loop {
            // Work that was taken back from the engines may have brought solutions with it.
            if let Some(found) = Q::ranking(&mut self.backlog.total) {
                turn.findings().add_solutions(turn.env.query, std::mem::take(found));
            }
            match self.round(turn)? {
                RoundEnd::Idle if self.is_finished() => {
                    let mut findings = turn.findings();
                    // A scout that has found a solution has only helped.
                    if Q::KIND == turn.env.query.kind {
                        findings.termination = Some(Termination::Searched);
                    } else if !findings.has_solution {
                        findings.termination = Some(Termination::Ranked);
                    }
                    return Ok(Ending::Finished);
                }
                RoundEnd::Idle if self.workers.iter().any(|worker| worker.piece.is_some()) => {}
                RoundEnd::Idle => self.backlog.fold_innermost(&self.question),
                #[cfg(feature = "parallel")]
                RoundEnd::Stuck => self.recall_work(),
                RoundEnd::Spent => break Ending::Finished,
                RoundEnd::Stopped => break Ending::Stopped,
                RoundEnd::Found => return Ok(Ending::Found),
            }
        };
        if Q::KIND == Kind::Choose && self.question.wants().costs {
            let lower_bound = self.lower_bound();
            turn.findings().raise_lower_bound(lower_bound, ending == Ending::Finished);
        }
        if ending == Ending::Finished {
            self.update_standing(turn);
        }
        Ok(ending)
    }

    fn bid(&self, prior: f64) -> Bid {
        let tuning = &self.settings.plan.tuning;
        let is_parallel = self.workers.iter().all(|worker| worker.may_share(tuning));
        Bid::Complete { effort_left: self.standing.effort_left, prior, is_parallel }
    }

    fn standing(&self) -> Standing {
        self.standing
    }

    fn change_settings(&mut self, settings: Settings, findings: &Findings) {
        match self.should_start_again(NEW_SETTINGS_SPEEDUP, findings) {
            true => self.start_again(self.start.clone()),
            false => self.recall_work(),
        }
        self.settings = settings;
    }

    fn recall_work(&mut self) {
        let remainders = self.look(|paused, search| paused.remainder(search));
        self.backlog.innermost().absorb(&self.question, remainders);
        self.leave_work();
    }

    fn inspect(&self, look: &mut dyn FnMut(&Search<'_>, bool)) {
        let is_factor = !self.backlog.products.is_empty();
        self.look(|paused, search| look(search, !is_factor && paused.piece.multiplier.is_none()));
    }
}

/// The pieces of a reduced root, each multiplied by the number of subproblems that it stands for.
fn backlog_of<Q: Question>(question: &Q, root: &ReducedRoot) -> Backlog<Q::Value> {
    let pieces = root.pieces.iter().map(|representative| {
        let mut piece = Piece { share: representative.share, ..representative.path.clone().into() };
        for &copies in representative.copies.iter().filter(|_| !question.wants().just_one) {
            let mut multiplier = Q::Value::default();
            (0..copies).for_each(|_| question.add(&mut multiplier, &[], question.one()));
            piece.multiply_by(question, multiplier);
        }
        piece
    });
    Backlog::of(pieces.collect())
}
