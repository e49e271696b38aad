//! A search that learns a nogood from each failure, as SAT solvers do.
//!
//! It branches on options and on colours, wherever failures have been recent, and jumps back past the
//! choices that had no part in one. That suits large puzzles whose rules are local, such as paths.

mod analysis;
mod clauses;
mod formula;
mod literal;
mod order;
mod trail;

use crate::kernel::View;
use crate::problem::OptionId;
use analysis::Analysis;
use formula::Formula;
use literal::Literal;
use order::Order;
use trail::{Reason, Trail};

/// It restarts when recent nogoods have this many times the usual glue, and so many failures have passed.
const RESTART_MARGIN: f64 = 1.15;
const RESTART_GAP: u64 = 20;

/// It first forgets nogoods after this many failures, and then waits a little longer each time.
const FORGETTING_GAP: u64 = 1000;

pub(crate) enum Event {
    /// A solution that it has not met before.
    Solution(Vec<OptionId>),
    /// There is no other.
    Exhausted,
}

pub(crate) struct Learner {
    /// The options that were taken before it began, and those that its first variables stand for.
    taken: Vec<OptionId>,
    options: Vec<OptionId>,
    trail: Trail,
    order: Order,
    analysis: Analysis,
    is_exhausted: bool,
    failures: u64,
    /// Moving averages of the nogoods' glue.
    recent_glue: f64,
    usual_glue: f64,
    next_restart: u64,
    next_forgetting: u64,
    forgettings: u64,
}

impl Learner {
    /// About the bytes that it takes at first for a problem with so many entries, and the effort for each.
    pub const BYTES_AN_ENTRY: usize = 64;
    pub const PASSES: u64 = 100;

    pub fn new(view: View<'_>) -> Self {
        let (formula, clauses) = Formula::of(view);
        let variables = formula.variables;
        let mut trail = Trail::new(formula);
        let is_exhausted = !trail.begin(&clauses);
        Self {
            taken: view.taken.to_vec(),
            options: view.live.iter().map(|live| live.option).collect(),
            order: Order::new(variables, view.live.len()),
            analysis: Analysis::new(variables),
            trail,
            is_exhausted,
            failures: 0,
            recent_glue: 0.0,
            usual_glue: 0.0,
            next_restart: 0,
            next_forgetting: FORGETTING_GAP,
            forgettings: 1,
        }
    }

    pub fn effort(&self) -> u64 {
        self.trail.effort + self.order.effort + self.analysis.effort
    }

    /// The bytes of its clauses, which grow.
    pub fn bytes(&self) -> usize {
        self.trail.clauses.bytes()
    }

    /// Searches for about this effort, or until something happens.
    pub fn go_on(&mut self, effort: u64) -> Option<Event> {
        let last_effort = self.effort() + effort;
        while !self.is_exhausted {
            if self.effort() >= last_effort {
                return None;
            } else if !self.trail.propagate() {
                self.learn();
            } else if let Some(choice) = self.choose() {
                self.trail.decide(choice);
            } else {
                return Some(Event::Solution(self.leave_solution()));
            }
        }
        Some(Event::Exhausted)
    }

    fn choose(&mut self) -> Option<Literal> {
        if self.failures >= self.next_forgetting {
            self.forgettings += 1;
            self.next_forgetting = self.failures + FORGETTING_GAP * self.forgettings.isqrt();
            self.go_back_to(0);
            self.trail.forget();
        } else if self.failures >= self.next_restart
            && self.recent_glue > RESTART_MARGIN * self.usual_glue
        {
            self.next_restart = self.failures + RESTART_GAP;
            // The choices that would be made again stay.
            let next = self.order.next(&self.trail)?;
            let kept =
                self.trail.choices().take_while(|&it| self.order.is_before(it, next)).count();
            self.go_back_to(kept);
        }
        self.order.next(&self.trail)
    }

    fn go_back_to(&mut self, level: usize) {
        self.trail.go_back_to(level, |literal| self.order.put_back(literal));
    }

    fn learn(&mut self) {
        self.is_exhausted = self.trail.level() == 0;
        if self.is_exhausted {
            return;
        }
        self.failures += 1;
        let glue = self.analysis.explain(&mut self.trail, &mut self.order);
        let pace = |window: u64| 1.0 / self.failures.min(window) as f64;
        self.recent_glue += (f64::from(glue) - self.recent_glue) * pace(32);
        self.usual_glue += (f64::from(glue) - self.usual_glue) * pace(4096);
        let clause = std::mem::take(&mut self.analysis.clause);
        self.assert(&clause, glue);
        self.analysis.clause = clause;
    }

    /// Adds a clause whose literals are false, the latest two first, and goes back to where it forces the first.
    fn assert(&mut self, clause: &[Literal], glue: u32) {
        self.go_back_to(clause.get(1).map_or(0, |&second| self.trail.level_of(second)));
        let reason = match clause {
            [_] => Reason::Choice,
            _ => self.trail.clauses.add(clause, glue),
        };
        self.trail.assign(clause[0], reason);
    }

    /// The choices fix the solution, and it fixes every variable. So a clause against them rules out just it.
    fn leave_solution(&mut self) -> Vec<OptionId> {
        let is_taken = |(number, _): &(u32, _)| self.trail.is_true(Literal::of(*number));
        let taken = (0..).zip(&self.options).filter(is_taken).map(|(_, &option)| option);
        let solution = taken.chain(self.taken.iter().copied()).collect();
        let clause: Vec<_> = self.trail.choices().rev().map(|choice| !choice).collect();
        self.trail.effort += 2 * self.options.len() as u64;
        self.is_exhausted = clause.is_empty();
        if !self.is_exhausted {
            self.assert(&clause, 0);
        }
        solution
    }
}
