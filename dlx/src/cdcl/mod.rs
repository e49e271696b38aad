//! Conflict-driven clause learning (CDCL; Marques-Silva and Sakallah, 1999), on the plan of MiniSat
//! (Eén and Sörensson, 2003).
//!
//! Each conflict yields a learnt clause, and the search jumps back past the decisions that had no
//! part in it. That suits large puzzles whose rules are local, such as paths.
//!
//! - `formula`: the encoding of a residue;
//! - `trail` and `clauses`: unit propagation with two watched literals, and the clause database;
//! - `analysis`: first-UIP learning, with clause minimisation;
//! - `vsids`: the choice of decisions, with phase saving.
//!
//! Restarts follow Glucose (Audemard and Simon, 2012), with exponential moving averages of the
//! glue, and reuse the trail (van der Tak, Ramos and Heule, 2011).
//!
//! Unlike a SAT solver, ours propagates at-most-one constraints and weighted sums directly, and
//! does not expand them to clauses. It has no preprocessing, and ignores costs. After a solution it
//! adds a blocking clause, so it can go on to find others.

mod analysis;
mod clauses;
mod formula;
mod literal;
mod reason;
mod trail;
mod vsids;

use crate::kernel::View;
use crate::problem::OptionId;
use analysis::Analysis;
use formula::Formula;
use literal::Literal;
use reason::Reason;
use trail::Trail;
use vsids::Vsids;

/// A restart is due when the recent glue is this many times the usual glue.
const RESTART_MARGIN: f64 = 1.15;
/// The fewest conflicts between two restarts.
const RESTART_GAP: u64 = 20;

/// The conflicts before the first reduction of the clause database. Later gaps grow with the square
/// root of the number of reductions.
const REDUCTION_GAP: u64 = 1000;

/// The two moving averages of the glue span about this many conflicts.
const RECENT_CONFLICTS: u64 = 32;
const USUAL_CONFLICTS: u64 = 4096;

pub(crate) enum Event {
    /// A solution that has not been reported before.
    Solution(Vec<OptionId>),
    /// There are no more solutions.
    Exhausted,
}

/// A resumable CDCL search of one residue.
pub(crate) struct Learner {
    /// The options that were taken before the search began.
    taken: Vec<OptionId>,
    /// The option that each of the first variables stands for.
    options: Vec<OptionId>,
    trail: Trail,
    vsids: Vsids,
    analysis: Analysis,
    is_exhausted: bool,
    conflicts: u64,
    /// A fast and a slow moving average of the learnt clauses' glue.
    recent_glue: f64,
    usual_glue: f64,
    next_restart: u64,
    next_reduction: u64,
    reductions: u64,
}

impl Learner {
    /// About the memory that a new search takes, for each entry of the problem.
    pub const BYTES_AN_ENTRY: usize = 64;
    /// The effort of [`Self::new`], in passes over the problem.
    pub const PASSES: u64 = 100;

    pub fn new(view: View<'_>) -> Self {
        let (formula, clauses) = Formula::of(view);
        let variables = formula.variables;
        let mut trail = Trail::new(formula);
        let is_exhausted = !trail.begin(&clauses);
        Self {
            taken: view.taken.to_vec(),
            options: view.live.iter().map(|live| live.option).collect(),
            vsids: Vsids::new(variables, view.live.len()),
            analysis: Analysis::new(variables),
            trail,
            is_exhausted,
            conflicts: 0,
            recent_glue: 0.0,
            usual_glue: 0.0,
            next_restart: 0,
            next_reduction: REDUCTION_GAP,
            reductions: 1,
        }
    }

    pub fn effort(&self) -> u64 {
        self.trail.effort + self.vsids.effort + self.analysis.effort
    }

    /// The memory of the clause database, which grows with the search.
    pub fn bytes(&self) -> usize {
        self.trail.clauses.bytes()
    }

    /// Searches until it has an event to report, or has spent about this effort.
    pub fn go_on(&mut self, effort: u64) -> Option<Event> {
        let last_effort = self.effort() + effort;
        while !self.is_exhausted {
            if self.effort() >= last_effort {
                return None;
            } else if !self.trail.propagate() {
                self.learn();
            } else if let Some(decision) = self.choose() {
                self.trail.decide(decision);
            } else {
                return Some(Event::Solution(self.block_solution()));
            }
        }
        Some(Event::Exhausted)
    }

    /// The next decision, after any reduction or restart that is due. `None` if all is assigned.
    fn choose(&mut self) -> Option<Literal> {
        if self.conflicts >= self.next_reduction {
            self.reductions += 1;
            self.next_reduction = self.conflicts + REDUCTION_GAP * self.reductions.isqrt();
            self.backtrack_to(0);
            self.trail.reduce();
        } else if self.conflicts >= self.next_restart
            && self.recent_glue > RESTART_MARGIN * self.usual_glue
        {
            self.next_restart = self.conflicts + RESTART_GAP;
            // Keep the decisions that would be made again anyway.
            let next = self.vsids.next(&self.trail)?;
            let kept =
                self.trail.decisions().take_while(|&it| self.vsids.is_before(it, next)).count();
            self.backtrack_to(kept);
        }
        self.vsids.next(&self.trail)
    }

    fn backtrack_to(&mut self, level: usize) {
        self.trail.backtrack_to(level, |literal| self.vsids.put_back(literal));
    }

    /// Learns a clause from the current conflict, and backjumps.
    fn learn(&mut self) {
        self.is_exhausted = self.trail.level() == 0;
        if self.is_exhausted {
            return;
        }
        self.conflicts += 1;
        let glue = self.analysis.analyse(&mut self.trail, &mut self.vsids);
        let pace = |window: u64| 1.0 / self.conflicts.min(window) as f64;
        self.recent_glue += (f64::from(glue) - self.recent_glue) * pace(RECENT_CONFLICTS);
        self.usual_glue += (f64::from(glue) - self.usual_glue) * pace(USUAL_CONFLICTS);
        let clause = std::mem::take(&mut self.analysis.clause);
        self.assert(&clause, glue);
        self.analysis.clause = clause;
    }

    /// Adds a clause whose literals are all false, and backjumps to the level at which it implies
    /// its first literal. The two literals that were assigned last must come first.
    fn assert(&mut self, clause: &[Literal], glue: u32) {
        self.backtrack_to(clause.get(1).map_or(0, |&second| self.trail.level_of(second)));
        let reason = match clause {
            [_] => Reason::Decision,
            _ => self.trail.clauses.add(clause, glue),
        };
        self.trail.assign(clause[0], reason);
    }

    /// Returns the current solution, and blocks it. The decisions imply the solution, and the
    /// solution fixes every variable. So the clause that negates the decisions rules out only this
    /// one.
    fn block_solution(&mut self) -> Vec<OptionId> {
        let is_taken = |(number, _): &(u32, _)| self.trail.is_true(Literal::of(*number));
        let taken = (0..).zip(&self.options).filter(is_taken).map(|(_, &option)| option);
        let solution = taken.chain(self.taken.iter().copied()).collect();
        let clause: Vec<_> = self.trail.decisions().rev().map(|decision| !decision).collect();
        self.trail.effort += 2 * self.options.len() as u64;
        self.is_exhausted = clause.is_empty();
        if !self.is_exhausted {
            self.assert(&clause, 0);
        }
        solution
    }
}
