//! Presolve and cover cuts, for the single best solution of a problem with weights.
//!
//! If they leave a much smaller problem, or close much of the gap, the portfolio runs on that. It
//! then leads, and the other methods go on beside it. [`crate::linear`] has the workings.

use super::branch_and_bound::{LpRoot, has_slow_root};
use super::support::nested::SubRun;
use super::support::program::program;
use crate::linear::{CutLoop, Presolved, Program, SignedModel};
use crate::outcome::SearchError;
use crate::path::Path;
use crate::question::{Cheapest, Question};
use crate::schedule::bid::{Bid, Share};
use crate::schedule::findings::{Findings, Termination};
use crate::schedule::method::{Ending, Env, Method, Submission, Turn};

const MOST_ROUNDS: u32 = 10;

/// The new problem is searched if this share of the variables, or of the gap, has gone.
const LEAST_GAIN: f64 = 0.25;

/// It is then trusted more than branch and bound on the old one.
const PRIOR: f64 = 0.5;

#[derive(Default)]
pub(super) struct Presolve {
    phase: Phase,
    /// The number of variables before any was fixed.
    variables: usize,
}

#[derive(Default)]
enum Phase {
    #[default]
    Unbegun,
    Reducing {
        model: SignedModel,
        round: u32,
    },
    Cutting(SignedModel, Box<CutLoop>),
    Searching(Box<PresolvedRun>),
    Done,
}

struct PresolvedRun {
    presolved: Presolved,
    sub: Box<SubRun>,
    /// The cost of the last incumbent that both runs know of.
    shared: u64,
}

impl PresolvedRun {
    /// Gives the inner run a turn, and the two runs exchange their findings. Returns false if that
    /// turn was stopped half-way.
    fn advance(&mut self, turn: &mut Turn<'_>, program: &Program) -> Result<bool, SearchError> {
        let Self { presolved, sub, shared } = self;
        let query = turn.env.query;
        if !sub.take_turn(turn)? {
            return Ok(false);
        }
        let found = sub.run.so_far();
        if let Some((cost, solution)) = sub.run.question().cheapest(&found)
            && presolved.problem.whole_cost(cost) < *shared
        {
            turn.spend(program.pass());
            *shared = presolved.problem.whole_cost(cost);
            let submission = turn.submit(&program.options_of(&presolved.values_of(solution)));
            debug_assert!(!matches!(submission, Submission::Invalid), "presolve has lost a rule");
        }
        let mut findings = turn.findings();
        match sub.run.settled_lower_bound() {
            Some(bound) => findings.prove_lower_bound(query, presolved.problem.whole_cost(bound)),
            None => findings.termination = Some(Termination::Ranked),
        }
        if let Some((cost, solution)) = findings.incumbent(query).filter(|it| it.0 < *shared) {
            turn.spend(program.pass());
            *shared = cost;
            let start = presolved.options_of(&program.values_of(solution));
            sub.run.guide(&presolved.problem.matrix, Some(&start), query.seed);
        }
        Ok(true)
    }
}

impl Presolve {
    /// Whether the model is worth a search, given the LP's cost in each round of cuts.
    fn has_gained(&self, turn: &Turn<'_>, model: &SignedModel, objectives: &[f64]) -> bool {
        let is_smaller = model.free_count() as f64 <= (1.0 - LEAST_GAIN) * self.variables as f64;
        let findings = turn.findings();
        let is_tighter = objectives.first().zip(objectives.last()).is_some_and(|(&first, &new)| {
            let has_root = findings.blackboard.get::<LpRoot>().is_some();
            let old = if has_root { findings.lower_bound as f64 } else { first };
            let gap = findings.incumbent(turn.env.query).map_or(0.0, |it| it.0 as f64 - old);
            new > old + LEAST_GAIN * gap
        });
        is_smaller || is_tighter || turn.env.plan().tuning.is_eager
    }

    fn begin_search(&self, turn: &mut Turn<'_>, model: SignedModel, objectives: &[f64]) -> Phase {
        if !self.has_gained(turn, &model, objectives) {
            return Phase::Done;
        }
        turn.spend(Presolved::PASSES * model.pass());
        let Some(presolved) = Presolved::new(model) else { return Phase::Done };
        let matrix = &presolved.problem.matrix;
        let mut sub = SubRun::new(turn.env, matrix, Path::default(), |it| Cheapest::new(it, 1));
        sub.run.guide(matrix, None, turn.env.query.seed);
        Phase::Searching(Box::new(PresolvedRun { presolved, sub, shared: u64::MAX }))
    }

    /// One short step of any phase before the search.
    fn prepare(&mut self, turn: &mut Turn<'_>, program: &Program) -> Phase {
        match std::mem::take(&mut self.phase) {
            Phase::Unbegun => {
                turn.spend(SignedModel::PASSES * program.pass());
                let model = SignedModel::new(program);
                self.variables = model.free_count();
                Phase::Reducing { model, round: 1 }
            }
            Phase::Reducing { mut model, round } => {
                let (has_changed, effort) = model.reduce();
                turn.spend(effort);
                if has_changed && round < MOST_ROUNDS {
                    Phase::Reducing { model, round: round + 1 }
                } else if has_slow_root(turn.env) {
                    self.begin_search(turn, model, &[])
                } else {
                    let cuts = Box::new(CutLoop::new(&model));
                    turn.spend(cuts.effort());
                    Phase::Cutting(model, cuts)
                }
            }
            Phase::Cutting(mut model, mut cuts) => {
                let before = cuts.effort();
                let has_ended = cuts.go_on(&mut model, turn.env.plan().tuning.slice);
                turn.spend(cuts.effort() - before);
                if has_ended {
                    self.begin_search(turn, model, &cuts.objectives)
                } else {
                    Phase::Cutting(model, cuts)
                }
            }
            later => later,
        }
    }
}

impl Method for Presolve {
    fn bid(&self, env: Env<'_>, findings: &Findings) -> Bid {
        let plan = env.plan();
        let suits = plan.tuning.may_presolve && !plan.matrix.weights.is_empty();
        let is_wanted = env.query.wants.just_one && findings.may_improve(env.query);
        match self.phase {
            _ if !suits || !is_wanted => Bid::None,
            Phase::Done => Bid::None,
            Phase::Searching(_) => {
                Bid::Complete { effort_left: f64::INFINITY, prior: PRIOR, is_parallel: false }
            }
            _ => Bid::help(env.passes(SignedModel::PASSES), Share::MEDIUM),
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError> {
        let Some(program) = program(turn)? else {
            self.phase = Phase::Done;
            return Ok(Ending::Finished);
        };
        loop {
            match &mut self.phase {
                Phase::Done => return Ok(Ending::Finished),
                Phase::Searching(run) => {
                    if !run.advance(turn, &program)? {
                        return Ok(Ending::Stopped);
                    }
                }
                _ => self.phase = self.prepare(turn, &program),
            }
            if let Some(ending) = turn.ending() {
                return Ok(ending);
            }
        }
    }
}
