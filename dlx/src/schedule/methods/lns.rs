//! Large neighbourhood search (LNS; Shaw, 1998): most of the incumbent is kept, and the rest is solved
//! again exactly, by a nested run of the portfolio.
//!
//! It is adaptive, as in Ropke and Pisinger (2006): the destroy operators that have gained most for
//! their effort are drawn most often. Ours also gives each operator its own size, which grows while the
//! nested runs end within their budget.

use super::branch_and_bound::LpRoot;
use super::support::improving::{self, Improver};
use crate::local_search::{DestroyOperator, Destroyer, Incumbent, Model, Neighbourhood};
use crate::outcome::SearchError;
use crate::path::Path;
use crate::question::{Cheapest, Question};
use crate::schedule::bid::Bid;
use crate::schedule::context::Context;
use crate::schedule::engine::Engine;
use crate::schedule::findings::Findings;
use crate::schedule::memory::MemorySettings;
use crate::schedule::method::{Ending, Env, Method, NO_RECEIVER, Turn};
use crate::schedule::run::Run;
use crate::tuning::Tuning;
use std::sync::Arc;

/// The effort that a nested run may take starts at this, and never falls below it. It shrinks after a
/// gain, and grows slowly while there is none.
const LEAST_BUDGET: f64 = 2e6;
const BUDGET_AFTER_GAIN: f64 = 0.95;
const BUDGET_AFTER_NO_GAIN: f64 = 1.005;

/// An operator frees so many variables at first. It frees fewer after a run that did not end, and more
/// after one that proved that there was nothing to gain.
const FIRST_SIZE: f64 = 12.0;
const LEAST_SIZE: f64 = 2.0;
const SIZE_AFTER_TIMEOUT: f64 = 1.0 / 1.2;
const SIZE_AFTER_NO_GAIN: f64 = 1.07;

/// Each run fades the operators' sums by this factor.
const FADING: f64 = 0.99;

/// Every operator is credited with so many gains, so that none is given up for good.
const PRESUMED_GAINS: f64 = 0.3;

/// Starting a nested run takes about this effort, and its memo may take so many bytes.
const START_EFFORT: u64 = 2000;
const MEMO_BYTES: usize = 32 << 20;

/// What is known of one destroy operator.
#[derive(Clone, Copy)]
struct OperatorScore {
    size: f64,
    /// Fading sums of its effort, and of the number of its gains.
    effort: f64,
    gains: f64,
}

/// A nested run on one neighbourhood.
struct Repair {
    operator: usize,
    neighbourhood: Neighbourhood,
    run: Run<Cheapest>,
}

struct LnsState {
    model: Arc<Model>,
    incumbent: Incumbent,
    cost: u64,
    /// Whether the incumbent has improved since it was last shared.
    is_new: bool,
    destroyer: Destroyer,
    scores: [OperatorScore; DestroyOperator::ALL.len()],
    /// The effort that a run may take. It grows while nothing is gained.
    budget: f64,
    context: Option<Context>,
    repair: Option<Repair>,
}

#[derive(Default)]
pub(super) struct Lns {
    state: Option<Box<LnsState>>,
    is_unable: bool,
    improver: Improver,
}

impl LnsState {
    /// Draws an operator, frees a neighbourhood by it, and returns the effort.
    fn begin_repair(&mut self, turn: &Turn<'_>) -> u64 {
        let merit = |score: &OperatorScore| (score.gains + PRESUMED_GAINS) / score.effort.powi(2);
        let noisy =
            self.scores.iter().map(|score| merit(score) * (0.5 + self.destroyer.random.f64()));
        let operator =
            noisy.enumerate().max_by(|one, other| one.1.total_cmp(&other.1)).map_or(0, |it| it.0);
        let lp =
            turn.findings().blackboard.get::<LpRoot>().and_then(|it| it.latest.warm_start.clone());
        let whole = lp.as_ref().map_or(&[][..], |it| &it.whole_options);
        let freed = self.destroyer.choose(
            DestroyOperator::ALL[operator],
            self.scores[operator].size as usize,
            &self.incumbent,
            whole,
        );
        let neighbourhood = self.incumbent.free(freed, &mut self.destroyer.random);
        let effort = START_EFFORT
            + std::mem::take(&mut self.incumbent.effort)
            + std::mem::take(&mut self.destroyer.effort);
        self.scores[operator].effort += effort as f64;
        if let Some(neighbourhood) = neighbourhood {
            let context = self.context.get_or_insert_with(|| {
                let mut context = Context::new(&neighbourhood.matrix, 0, turn.env.methods);
                context.is_nested = true;
                let budget = turn.env.memory.frontier.min(MEMO_BYTES);
                context.set_memory(MemorySettings { budget, ..context.memory() });
                context
            });
            let tuning = Tuning { is_logged: false, ..turn.env.plan().tuning };
            context.reset(&neighbourhood.matrix, 0, tuning);
            context.engines.for_each(Engine::start_afresh);
            let mut run = Run::new(context, Cheapest::new(&context.setup.plan, 1), Path::default());
            // An equal solution is welcome too, since it has other neighbours.
            run.set_cutoff(u128::from(neighbourhood.cost) + 1);
            self.repair = Some(Repair { operator, neighbourhood, run });
        }
        effort
    }

    /// Gives the repair's run a turn, and returns the effort.
    fn advance(&mut self) -> Result<u64, SearchError> {
        let (Some(repair), Some(context)) = (&mut self.repair, &mut self.context) else {
            return Ok(0);
        };
        let before = repair.run.effort();
        repair.run.most_effort = before + 1;
        let is_solved = repair.run.go_on(context, 1, NO_RECEIVER)? == Ending::Finished;
        let effort = repair.run.effort() - before;
        if let Some(repair) =
            self.repair.take_if(|repair| is_solved || repair.run.effort() as f64 >= self.budget)
        {
            self.conclude(repair, is_solved);
        }
        Ok(effort)
    }

    fn conclude(&mut self, Repair { operator, neighbourhood, run }: Repair, is_solved: bool) {
        let found = run.so_far();
        let mut gain = 0;
        if let Some((cost, solution)) =
            run.question().cheapest(&found).filter(|it| it.0 <= neighbourhood.cost)
        {
            self.incumbent.accept(&neighbourhood, solution);
            gain = neighbourhood.cost - cost;
        }
        self.cost -= gain;
        self.is_new |= gain > 0;
        for score in &mut self.scores {
            score.effort *= FADING;
            score.gains *= FADING;
        }
        let score = &mut self.scores[operator];
        score.effort += run.effort() as f64;
        score.gains += f64::from(u8::from(gain > 0));
        let growth = if !is_solved {
            SIZE_AFTER_TIMEOUT
        } else if gain > 0 {
            1.0
        } else {
            SIZE_AFTER_NO_GAIN
        };
        score.size = (score.size * growth).min(self.incumbent.size() as f64).max(LEAST_SIZE);
        self.budget *= if gain > 0 { BUDGET_AFTER_GAIN } else { BUDGET_AFTER_NO_GAIN };
        self.budget = self.budget.max(LEAST_BUDGET);
    }
}

impl Method for Lns {
    fn bid(&self, env: Env<'_>, findings: &Findings) -> Bid {
        let applies = findings.may_improve(env.query) && findings.has_solution;
        let least_effort =
            if improving::has_model(findings) { 0 } else { env.passes(Model::PASSES) };
        match applies && !self.is_unable {
            true => self.improver.bid(least_effort),
            false => Bid::None,
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError> {
        let query = turn.env.query;
        let Some(model) = improving::model(turn)?.filter(|model| model.variable_count() > 0) else {
            self.is_unable = query.scope.is_whole();
            return Ok(turn.forfeit());
        };
        self.state.take_if(|state| !Arc::ptr_eq(&state.model, &model));
        let known = self.state.as_ref().map(|state| state.cost);
        if let Some((cost, solution)) = improving::cheaper_than(turn, &model, known) {
            let incumbent = Incumbent::new(&model, &solution);
            if let Some(state) = &mut self.state {
                state.incumbent = incumbent;
                state.cost = cost;
                state.is_new = false;
                state.repair = None;
            } else {
                self.state = Some(Box::new(LnsState {
                    model: Arc::clone(&model),
                    incumbent,
                    cost,
                    is_new: false,
                    destroyer: Destroyer::new(&model, query.seed),
                    scores: [OperatorScore { size: FIRST_SIZE, effort: 1.0, gains: 0.0 }; _],
                    budget: LEAST_BUDGET,
                    context: None,
                    repair: None,
                }));
            }
        }
        let Some(state) = &mut self.state else { return Ok(turn.forfeit()) };
        loop {
            let effort =
                if state.repair.is_some() { state.advance()? } else { state.begin_repair(turn) };
            self.improver.spend(turn, effort);
            if turn.spent >= turn.allowance && std::mem::take(&mut state.is_new) {
                state.cost = self.improver.submit(turn, &state.incumbent.solution());
            }
            if let Some(ending) = turn.ending() {
                return Ok(ending);
            }
        }
    }
}
