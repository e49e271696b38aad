//! Neighbourhood search: most of the best solution is kept, and the rest is solved by a run of its own.
//!
//! Each way of choosing what to free has its own size, which grows while such runs end within their
//! budget. The ways that have gained most for their effort are drawn most often.

use super::improving::{self, Record};
use crate::local_search::{Chooser, Incumbent, Model, Neighbourhood, Way};
use crate::outcome::SearchError;
use crate::path::Path;
use crate::question::{Cheapest, Question};
use crate::schedule::findings::Findings;
use crate::schedule::method::{Ending, Method, NO_RECEIVER, Offer, Scene, Slot, Turn};
use crate::schedule::tree_search::TreeSearch;
use crate::schedule::{Context, Run};
use crate::tuning::Tuning;
use std::sync::Arc;

/// A run on a neighbourhood is too short for these to pay.
const METHODS_OFF: &[&str] = &[
    "sweep",
    "tree",
    "symmetry",
    "blocked",
    "parity",
    "learning",
    "classes",
    "races",
    "restarts",
    "walk",
    "neighbourhoods",
];

/// A run on a neighbourhood may take at least this effort.
const LEAST_BUDGET: f64 = 2e6;

/// What is known of one way.
#[derive(Clone, Copy)]
struct Arm {
    size: f64,
    /// Fading sums.
    effort: f64,
    gains: f64,
}

struct Job {
    way: usize,
    neighbourhood: Neighbourhood,
    run: Run<Cheapest>,
}

struct State {
    model: Arc<Model>,
    incumbent: Incumbent,
    cost: u64,
    /// Whether the others have yet to hear of it.
    is_new: bool,
    chooser: Chooser,
    arms: [Arm; Way::ALL.len()],
    /// The effort that a run may take. It grows while nothing is gained.
    budget: f64,
    context: Option<Context>,
    job: Option<Job>,
}

#[derive(Default)]
pub(super) struct Neighbourhoods {
    state: Option<Box<State>>,
    is_unable: bool,
    record: Record,
}

impl State {
    /// Returns the effort.
    fn begin_job(&mut self, turn: &Turn<'_>) -> u64 {
        let merit = |arm: &Arm| (arm.gains + 0.3) / arm.effort.powi(2) * 1e6;
        let noisy = self.arms.iter().map(|arm| merit(arm) * (0.5 + self.chooser.random.f64()));
        let way =
            noisy.enumerate().max_by(|one, other| one.1.total_cmp(&other.1)).map_or(0, |it| it.0);
        let relaxed = turn.findings().relaxed.as_ref().and_then(|it| it.warm_start.clone());
        let whole = relaxed.as_ref().map_or(&[][..], |it| &it.whole_options);
        let freed = self.chooser.choose(
            Way::ALL[way],
            self.arms[way].size as usize,
            &self.incumbent,
            whole,
        );
        let neighbourhood = self.incumbent.free(freed, &mut self.chooser.random);
        let effort = 2000
            + std::mem::take(&mut self.incumbent.effort)
            + std::mem::take(&mut self.chooser.effort);
        self.arms[way].effort += effort as f64;
        if let Some(neighbourhood) = neighbourhood {
            let context = self.context.get_or_insert_with(|| {
                let mut context = Context::new(&neighbourhood.matrix, 0);
                let budget = turn.scene.shares.tables.min(32 << 20);
                context.set_memory(crate::schedule::MemorySettings { budget, ..context.memory() });
                context
            });
            let tuning =
                Tuning { methods_off: METHODS_OFF, is_logged: false, ..turn.scene.plan().tuning };
            context.reset(&neighbourhood.matrix, 0, tuning);
            context.engines.for_each(crate::schedule::Engine::start_afresh);
            let mut run = Run::new(context, Cheapest::new(&context.setup.plan, 1), Path::default());
            // An equal solution is welcome too, since it has other neighbours.
            run.set_ceiling(u128::from(neighbourhood.cost) + 1);
            self.job = Some(Job { way, neighbourhood, run });
        }
        effort
    }

    /// Gives the job's run a turn, and returns the effort.
    fn advance(&mut self) -> Result<u64, SearchError> {
        let (Some(job), Some(context)) = (&mut self.job, &mut self.context) else { return Ok(0) };
        let before = job.run.effort();
        job.run.most_effort = before + 1;
        let is_solved = job.run.go_on(context, 1, NO_RECEIVER)? == Ending::Finished;
        let effort = job.run.effort() - before;
        if let Some(job) =
            self.job.take_if(|job| is_solved || job.run.effort() as f64 >= self.budget)
        {
            self.conclude(job, is_solved);
        }
        Ok(effort)
    }

    fn conclude(&mut self, Job { way, neighbourhood, run }: Job, is_solved: bool) {
        let found = run.so_far();
        let mut gain = 0;
        if let Some((cost, solution)) =
            run.question().cheapest(&found).filter(|it| it.0 <= neighbourhood.cost)
        {
            self.incumbent.accept(&neighbourhood, solution);
            gain = neighbourhood.cost - cost;
        }
        self.cost -= gain;
        self.is_new = self.is_new || gain > 0;
        for arm in &mut self.arms {
            arm.effort *= 0.99;
            arm.gains *= 0.99;
        }
        let arm = &mut self.arms[way];
        arm.effort += run.effort() as f64;
        arm.gains += f64::from(u8::from(gain > 0));
        let growth = if !is_solved {
            1.0 / 1.2
        } else if gain > 0 {
            1.0
        } else {
            1.07
        };
        arm.size = (arm.size * growth).min(self.incumbent.size() as f64).max(2.0);
        self.budget *= if gain > 0 { 0.95 } else { 1.005 };
        self.budget = self.budget.max(LEAST_BUDGET);
    }
}

impl Method for Neighbourhoods {
    fn offer(&self, scene: Scene<'_>, findings: &Findings, _: Option<&dyn TreeSearch>) -> Offer {
        let applies = findings.may_improve(scene.brief)
            && findings.has_solution
            && scene.brief.scope.region(None).is_some();
        let price = if findings.model.is_some() { 0 } else { scene.passes(Model::PASSES) };
        match applies && !self.is_unable && scene.shares.has_room_to_reason {
            true => self.record.offer(price, 0.4),
            false => Offer::Nothing,
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>, _: &mut Slot) -> Result<Ending, SearchError> {
        let brief = turn.scene.brief;
        let Some(model) = improving::model(turn)?.filter(|model| model.variable_count() > 0) else {
            self.is_unable = brief.scope.whole().is_some();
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
                state.job = None;
            } else {
                self.state = Some(Box::new(State {
                    model: Arc::clone(&model),
                    incumbent,
                    cost,
                    is_new: false,
                    chooser: Chooser::new(&model, brief.seed),
                    arms: [Arm { size: 12.0, effort: 1.0, gains: 0.0 }; _],
                    budget: LEAST_BUDGET,
                    context: None,
                    job: None,
                }));
            }
        }
        let Some(state) = &mut self.state else { return Ok(turn.forfeit()) };
        loop {
            let effort = if state.job.is_some() { state.advance()? } else { state.begin_job(turn) };
            self.record.spend(turn, effort);
            if turn.spent >= turn.allowance && std::mem::take(&mut state.is_new) {
                state.cost = self.record.share(turn, &state.incumbent.solution());
            }
            if let Some(ending) = turn.ending() {
                return Ok(ending);
            }
        }
    }
}
