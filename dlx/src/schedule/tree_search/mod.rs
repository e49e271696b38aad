//! A tree search, with its own work and its own engines. Most complete methods are one of these.

mod pace;
mod round;
#[cfg(feature = "parallel")]
mod sharing;
mod start;
mod task;

pub(super) use start::{Origin, Start};

use super::engine::Setup;
use super::findings::{Findings, Headway, Settlement};
use super::method::{Ending, Offer, Turn};
use super::outlook::Outlook;
use crate::branching::Rule;
use crate::filter::WarmStart;
use crate::lock::lock;
use crate::outcome::SearchError;
use crate::plan::Plan;
use crate::problem::OptionId;
use crate::question::{Kind, Question};
use crate::search::{Search, Strategy};
use crate::snapshot::{Backlog, Lineage, Paused};
use pace::Pace;
use round::{Round, RoundEnd};
use std::any::Any;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex};
use task::Task;

/// A new course is expected to be this many times as quick. So a search starts again by it if it has
/// over three times its effort left.
const COURSE_GAIN: f64 = 4.0 / 3.0;

/// The way that takes an option is far smaller than the way without it, and comes first. So a search
/// that forks on single options has about this many times as much left as its share of the tree says.
const LOPSIDEDNESS: f64 = 8.0;

/// How a tree search goes about its work. No course changes an answer.
#[derive(Clone)]
pub(super) struct Course {
    pub plan: Arc<Plan>,
    pub strategy: Strategy,
    pub uses_memo: bool,
    /// Whether it puts off ways that have waited long, and takes up the one with the least lower bound.
    pub is_best_first: bool,
    /// The prices for a piece that has none of its own.
    pub warm_start: Option<Arc<WarmStart>>,
}

impl Course {
    pub fn new(plan: &Arc<Plan>, strategy: Strategy) -> Self {
        let plan = Arc::clone(plan);
        Self { plan, strategy, uses_memo: true, is_best_first: false, warm_start: None }
    }
}

/// A tree search, whatever its question.
pub(super) trait TreeSearch: Any + Send {
    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError>;

    /// Its offer to finish; see [`Offer::Finish`].
    fn offer(&self, hope: f64) -> Offer;

    fn headway(&self) -> Headway;

    /// Goes on by another course, or starts again by it if that should be quicker.
    fn change_course(&mut self, course: Course, findings: &Findings);

    /// Takes the work back from the engines.
    fn recall_work(&mut self);

    /// Shows each search that is in the middle of a piece, and whether its solutions are whole ones.
    fn inspect(&self, look: &mut dyn FnMut(&Search<'_>, bool));
}

/// The engines hold part of the innermost backlog.
pub(super) struct Searching<Q: Question> {
    question: Q,
    course: Course,
    backlog: Backlog<Q::Value>,
    /// The backlog as it was at first, for starting again.
    start: Backlog<Q::Value>,
    /// That of the backlog when this run took it up.
    lineage: Lineage,
    /// The effort of earlier runs that `start` holds. Reducing the problem makes a new start.
    effort_in_start: u64,
    tasks: Vec<Task<Q>>,
    /// Its effort in all turns.
    effort: u64,
    headway: Headway,
    /// How quickly it gets through its tree, and closes the gap between the cutoff and the lower bound.
    tree_pace: Pace,
    gap_pace: Option<Pace>,
}

impl<Q: Question> Searching<Q> {
    fn new(question: Q, backlog: Backlog<Q::Value>, lineage: Lineage, course: Course) -> Self {
        let done = if lineage.effort > 0 { 1.0 - backlog.share() } else { 0.0 };
        Self {
            question,
            course,
            start: backlog.clone(),
            backlog,
            effort_in_start: lineage.effort,
            lineage,
            tasks: Vec::new(),
            effort: 0,
            headway: Headway::default(),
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

    pub fn outlook(&self, programme_from: f64) -> Outlook<Q::Value> {
        Outlook {
            plan: Arc::clone(&self.course.plan),
            strategy: self.course.strategy.clone(),
            start: self.start.pending.clone(),
            effort: self.headway.effort as f64,
            memo_gain: self.headway.memo_gain,
            programme_from,
        }
    }

    /// It keeps one engine, since another method might take the last that there is room for.
    fn leave_work(&mut self) {
        let first = self.tasks.drain(..).next();
        self.tasks.extend(first.map(|task| Task::new(0, task.engine, self.question.clone())));
    }

    pub fn start_again(&mut self, backlog: Backlog<Q::Value>) {
        self.leave_work();
        self.lineage.effort = self.effort_in_start;
        let done = if self.effort_in_start > 0 { 1.0 - backlog.share() } else { 0.0 };
        self.tree_pace = Pace::starting_at(0, done);
        self.gap_pace = None;
        self.headway = Headway::default();
        self.start = backlog.clone();
        self.backlog = backlog;
    }

    /// Whether it should start again, if it would then be so many times as quick.
    fn should_start_again(&self, gain: f64, findings: &Findings) -> bool {
        let Headway { effort, left, .. } = self.headway;
        let effort = effort + self.lineage.effort - self.effort_in_start;
        // The estimate is rough, so a twofold gain is always worth the loss of its work, and a slight one never.
        let left = left.clamp(effort as f64, 16.0 * effort as f64);
        // A young search loses little by it, and keeps its work in one piece.
        let is_young = effort <= 4 * self.course.plan.tuning.head_start;
        findings.delivered == 0 && (is_young || (effort as f64 + left) / gain <= left)
    }

    fn heed_mirrors(&mut self, findings: &Findings) {
        // Each image takes a node at least, and with the simplex a few nodes may be the whole search.
        let nodes: u64 = self.tasks.iter().map(|task| task.nodes).sum();
        // In a dynamic programme the memo already shares the work. A listing may have been sent to a solution.
        if let Some(mirrors) = &findings.mirrors
            && mirrors.edition > self.lineage.reductions
            && mirrors.images.len() as u64 <= nodes
            && !self.course.strategy.branching.rule.is_narrow()
            && !(Q::KIND == Kind::List && findings.has_solution)
        {
            self.lineage.reductions = mirrors.edition;
            self.effort_in_start = 0;
            self.start = start::mirrored(&self.question, mirrors);
            if self.should_start_again(mirrors.gain, findings) {
                log::debug!("a search starts again on the images, after {}", self.headway.effort);
                self.start_again(self.start.clone());
            }
        }
    }

    /// Looks at each search that is in the middle of a piece.
    fn look<R>(&self, mut look: impl FnMut(Paused<'_, Q>, &Search<'_>) -> R) -> Vec<R> {
        let look = |task: &Task<Q>| {
            let paused = task.paused()?;
            lock(&task.engine).peek(|search| look(paused, search))
        };
        self.tasks.iter().filter_map(look).collect()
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

    /// The answer, of the solutions that it has found.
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
        self.backlog.is_done() && self.tasks.iter().all(|task| task.piece.is_none())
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

    /// Measures its headway at the end of a turn. With costs, the nearer of two ends counts.
    fn take_stock(&mut self, turn: &Turn<'_>) {
        let effort = self.headway.effort;
        let spared: f64 = self.tasks.iter().map(|task| task.evaluator.spared as f64).sum();
        self.headway.memo_gain = 1.0 + spared / effort.max(1) as f64;
        self.headway.left = self.tree_pace.effort_left(effort, self.share_done(), 1.0);
        if let Rule::Fractions | Rule::Dive = self.course.strategy.branching.rule {
            self.headway.left *= LOPSIDEDNESS;
        }
        let cutoff = turn.findings().cutoff(turn.scene.brief);
        if self.question.wants().costs && self.course.is_best_first && cutoff <= u64::MAX.into() {
            let lower_bound = self.lower_bound() as f64;
            let pace = self.gap_pace.get_or_insert(Pace::starting_at(effort, lower_bound));
            let by_gap = pace.effort_left(effort, lower_bound, cutoff as f64);
            self.headway.left = self.headway.left.min(by_gap);
        }
    }

    /// The pool, with a task for each of its threads, if the search should use it now.
    #[cfg(feature = "parallel")]
    fn spread<'t>(&mut self, turn: &Turn<'t>) -> Option<&'t rayon::ThreadPool> {
        let scene = turn.scene;
        let tuning = &self.course.plan.tuning;
        let is_long = self.effort >= tuning.head_start && self.tasks[0].may_share(tuning);
        let is_wanted = turn.threads > 1 && (is_long || self.tasks.len() > 1);
        let pool = is_wanted.then(|| scene.threads.pool(turn.threads))??;
        while self.tasks.len() < turn.threads
            && let Some(engine) = scene.engines.lend(turn.name, scene.shares.engines)
        {
            self.tasks.push(Task::new(self.tasks.len(), engine, self.question.clone()));
        }
        Some(pool)
    }

    fn round(&mut self, turn: &mut Turn<'_>) -> Result<RoundEnd, SearchError> {
        #[cfg(feature = "parallel")]
        let pool = self.spread(turn);
        let scene = turn.scene;
        let course = &self.course;
        let memory = course.uses_memo.then(|| scene.memory(&course.strategy.branching.rule));
        let round = Round {
            scene,
            question: &self.question,
            setup: &Setup { plan: Arc::clone(&course.plan), ..*scene.setup },
            course,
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
        let alone = |tasks: &mut [Task<Q>]| {
            // A search that has led on several threads may have a piece on each.
            let busy = tasks.iter().position(|task| task.piece.is_some());
            round.work(&mut tasks[busy.unwrap_or(0)], |_, _| None)
        };
        #[cfg(feature = "parallel")]
        let end = match pool {
            Some(pool) => sharing::round(&round, &mut self.tasks, pool),
            None => alone(&mut self.tasks),
        };
        #[cfg(not(feature = "parallel"))]
        let end = alone(&mut self.tasks);
        let [spent, found, delivered] =
            [round.spent, round.found, round.delivered].map(AtomicU64::into_inner);
        turn.spent += spent;
        turn.found = turn.found + found + delivered;
        self.effort += spent;
        self.headway.effort += spent;
        if delivered > 0 {
            let mut findings = turn.findings();
            findings.delivered += delivered;
            findings.has_solution = true;
        }
        end
    }
}

impl<Q: Question> TreeSearch for Searching<Q> {
    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError> {
        self.heed_mirrors(&turn.findings());
        if self.tasks.is_empty() {
            let Some(engine) = turn.borrow_engine() else {
                self.headway.left = f64::INFINITY;
                return Ok(Ending::Finished);
            };
            self.tasks.push(Task::new(0, engine, self.question.clone()));
        }
        let ending = loop {
            // Work that was taken back from the engines may have brought solutions with it.
            if let Some(found) = Q::ranking(&mut self.backlog.total) {
                turn.findings().rank(turn.scene.brief, std::mem::take(found));
            }
            match self.round(turn)? {
                RoundEnd::Idle if self.is_finished() => {
                    let mut findings = turn.findings();
                    // A scout that has found a solution has only helped.
                    if Q::KIND == turn.scene.brief.kind {
                        findings.settlement = Some(Settlement::Searched);
                    } else if !findings.has_solution {
                        findings.settlement = Some(Settlement::Ranked);
                    }
                    return Ok(Ending::Finished);
                }
                RoundEnd::Idle if self.tasks.iter().any(|task| task.piece.is_some()) => {}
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
            self.take_stock(turn);
        }
        Ok(ending)
    }

    fn offer(&self, hope: f64) -> Offer {
        let shares_work = self.tasks.iter().all(|task| task.may_share(&self.course.plan.tuning));
        Offer::Finish { left: self.headway.left, hope, shares_work }
    }

    fn headway(&self) -> Headway {
        self.headway
    }

    fn change_course(&mut self, course: Course, findings: &Findings) {
        match self.should_start_again(COURSE_GAIN, findings) {
            true => self.start_again(self.start.clone()),
            false => self.recall_work(),
        }
        self.course = course;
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
