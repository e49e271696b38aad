//! A Lagrangian phase at the root, for problems whose LP is slow. It follows the heuristic of Caprara,
//! Fischetti and Toth (1999) for set cover, but takes any rules without colours.
//!
//! Subgradient steps give a lower bound, and greedy solutions from the Lagrangian costs. Then the
//! portfolio solves a core of the most promising options. A core that has been solved raises the bound
//! to what any solution outside it must cost, and the next is twice as large.

use super::branch_and_bound::{LpRoot, has_slow_root};
use super::support::improving::Improver;
use super::support::nested::SubRun;
use super::support::program::program;
use crate::linear::{CoreProblem, ExactBound, Program, Volume, greedy};
use crate::outcome::SearchError;
use crate::path::Path;
use crate::question::{Cheapest, Question};
use crate::schedule::bid::{Bid, Share};
use crate::schedule::findings::Findings;
use crate::schedule::method::{Ending, Env, Method, Turn};

/// The bound is proved, and a greedy solution is made, after this many steps and each time they double.
const FIRST_REVIEW: u32 = 32;
const MOST_STEPS: u32 = 1024;

/// Beyond this effort, it keeps its share only if it has found better solutions.
const TRUSTED_EFFORT: u64 = 100_000_000;

/// The first core has so many columns for each row, besides those of the tuning.
const CORE_COLUMNS_A_ROW: usize = 4;

#[derive(Default)]
pub(super) struct LagrangianRoot {
    phase: Phase,
    improver: Improver,
    /// Whether greedy solutions have run into a dead end. Such a problem seldom suits this method.
    is_tight: bool,
}

#[derive(Default)]
enum Phase {
    #[default]
    Unbegun,
    Steps {
        volume: Volume,
        steps: u32,
    },
    Cores(Box<Cores>),
    Done,
}

struct Cores {
    bound: ExactBound,
    size: usize,
    current: Option<(CoreProblem, Box<SubRun>)>,
    /// The cost, in the core, of the last solution that was shared from it.
    shared: Option<u64>,
}

impl Cores {
    fn begin_core(&mut self, turn: &mut Turn<'_>, program: &Program) {
        let query = turn.env.query;
        turn.spend(CoreProblem::PASSES * program.pass());
        let findings = turn.findings();
        let incumbent =
            findings.incumbent(query).map(|(cost, solution)| (cost, program.values_of(solution)));
        drop(findings);
        let values = incumbent.as_ref().map(|(_, values)| &values[..]);
        self.shared = None;
        self.current = CoreProblem::new(program, &self.bound, self.size, values).map(|core| {
            let mut sub = SubRun::new(turn.env, &core.problem.matrix, Path::default(), |plan| {
                Cheapest::new(plan, 1)
            });
            if let Some((cost, _)) = incumbent {
                sub.run.set_cutoff(core.problem.own_cost(cost) + 1);
            }
            sub.run.guide(
                &core.problem.matrix,
                values.map(|it| core.problem.options_of(it)).as_deref(),
                query.seed,
            );
            (core, sub)
        });
        self.size *= 2;
    }

    /// Gives the core's run a turn. Returns false if that was stopped half-way.
    fn advance(
        &mut self,
        turn: &mut Turn<'_>,
        program: &Program,
        improver: &mut Improver,
    ) -> Result<bool, SearchError> {
        let Some((core, sub)) = &mut self.current else { return Ok(true) };
        if !sub.take_turn(turn)? {
            return Ok(false);
        }
        let found = sub.run.so_far();
        if let Some((cost, solution)) = sub.run.question().cheapest(&found)
            && self.shared.replace(cost) != Some(cost)
        {
            turn.spend(program.pass());
            improver.submit(turn, &program.options_of(&core.problem.values_of(solution)));
        }
        if sub.run.answer().is_some() {
            // The core has nothing better than the incumbent, so any better solution is outside it.
            let mut findings = turn.findings();
            let inside = findings.incumbent(turn.env.query).map_or(u64::MAX, |(cost, _)| cost);
            findings.prove_lower_bound(turn.env.query, inside.min(core.bound_outside));
            self.current = None;
        }
        Ok(true)
    }
}

impl LagrangianRoot {
    /// Shares the bound of these duals, and a greedy solution.
    fn review(&mut self, turn: &mut Turn<'_>, program: &Program, duals: &[f64]) -> ExactBound {
        let bound = ExactBound::new(program, duals);
        turn.findings().prove_lower_bound(turn.env.query, bound.lower_bound());
        let (values, effort) = greedy(program, duals);
        turn.spend(effort + ExactBound::PASSES * program.pass());
        self.is_tight = values.is_none();
        if let Some(values) = values {
            self.improver.submit(turn, &program.options_of(&values));
        }
        bound
    }

    fn step(
        &mut self,
        turn: &mut Turn<'_>,
        program: &Program,
        mut volume: Volume,
        steps: u32,
    ) -> Phase {
        let incumbent = turn.findings().incumbent(turn.env.query).map(|(cost, _)| cost);
        volume.step(program, incumbent);
        turn.spend(Volume::step_effort(program));
        if volume.has_converged() || steps >= MOST_STEPS {
            let bound = self.review(turn, program, &volume.duals);
            let tuning = &turn.env.plan().tuning;
            let size =
                tuning.first_core + tuning.first_core.min(CORE_COLUMNS_A_ROW) * program.row_count();
            return Phase::Cores(Box::new(Cores {
                bound,
                size: size.max(1),
                current: None,
                shared: None,
            }));
        }
        if steps >= FIRST_REVIEW && steps.is_power_of_two() {
            self.review(turn, program, &volume.duals);
        }
        Phase::Steps { volume, steps: steps + 1 }
    }
}

impl Method for LagrangianRoot {
    fn bid(&self, env: Env<'_>, findings: &Findings) -> Bid {
        let tuning = &env.plan().tuning;
        let is_waiting =
            findings.blackboard.get::<LpRoot>().is_none() && env.effort >= tuning.lp_root_wait;
        match self.phase {
            _ if !findings.may_improve(env.query) => Bid::None,
            Phase::Unbegun if is_waiting || has_slow_root(env) || tuning.is_eager => {
                Bid::help(0, Share::URGENT)
            }
            Phase::Unbegun | Phase::Done => Bid::None,
            _ if self.is_tight => Bid::help(0, Share::TINY),
            _ if self.improver.effort() < TRUSTED_EFFORT => Bid::help(0, Share::LARGE),
            _ => self.improver.bid(0),
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError> {
        let Some(program) = program(turn)? else {
            self.phase = Phase::Done;
            return Ok(Ending::Finished);
        };
        loop {
            let before = turn.spent;
            let mut is_stopped = false;
            self.phase = match std::mem::take(&mut self.phase) {
                Phase::Unbegun => Phase::Steps { volume: Volume::new(&program), steps: 0 },
                Phase::Steps { volume, steps } => self.step(turn, &program, volume, steps),
                Phase::Cores(mut cores) if cores.current.is_some() => {
                    is_stopped = !cores.advance(turn, &program, &mut self.improver)?;
                    Phase::Cores(cores)
                }
                // A core of over half the columns would only repeat the other methods' work.
                Phase::Cores(mut cores) if 2 * cores.size <= program.column_count() => {
                    cores.begin_core(turn, &program);
                    Phase::Cores(cores)
                }
                Phase::Cores(_) | Phase::Done => {
                    self.phase = Phase::Done;
                    return Ok(Ending::Finished);
                }
            };
            self.improver.note_effort(turn.spent - before);
            if let Some(ending) = if is_stopped { Some(Ending::Stopped) } else { turn.ending() } {
                return Ok(ending);
            }
        }
    }
}
