//! Trials: short searches on the spare engine, which start again and again in new ways.
//!
//! One bad choice near the root can hide all solutions for hours, and an argument that there are
//! none may be plain to one strategy and out of reach of another. So until it has a solution, a
//! search shares its time with trials. Each is a complete search for any solution, and shares the
//! memo, so its answer holds whichever way it falls. The lengths of shuffled trials follow Luby's
//! sequence, and each other kind gets as much effort as they do, in runs that double.
//!
//! Where costs matter, trials go on after the first solution as dives for a cheaper one.

use super::engine::{Engine, Setup};
use super::limits::Limits;
use super::retreat::{Luby, Retreats};
use crate::branching::{Branching, Order, Rule};
use crate::cost::{self, Bar};
use crate::filter::{Policies, Policy};
use crate::outcome::SearchError;
use crate::plan::Plan;
use crate::problem::OptionId;
use crate::question::{Cheapest, Evaluator, Memory, Question, Ranking};
use crate::search::{Goal, Pause, Strategy, Subproblem};
use crate::tuning::{Technique, Tuning};

/// How a trial searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// As the main search, but with the ways in a random order.
    Shuffled,
    /// Along a sweep or a tree, with the memo.
    Narrow,
    /// With the relaxation at every node, which refutes it or says what to take.
    Relaxed,
    /// The same, with costs.
    Dive,
}

/// What a trial is given.
pub(super) struct Brief<'b> {
    pub subproblem: Subproblem,
    /// Whether that is all that the whole search has to answer.
    pub is_whole: bool,
    /// Whether it is only a promising part of the piece, so that a failure proves nothing.
    pub is_guess: bool,
    pub strategy: &'b Strategy,
    pub narrow_rule: Option<&'b Rule>,
    pub memory: Option<&'b Memory>,
    pub bar: Bar,
    /// The effort of the main search so far.
    pub main_effort: u64,
}

/// What a trial that has ended has learnt.
pub(super) struct Lesson {
    pub style: Style,
    pub is_whole: bool,
    pub solution: Option<Vec<OptionId>>,
    /// Whether it searched everything, so that there is no solution, or no cheaper one.
    pub is_complete: bool,
    pub effort: u64,
}

struct Trial {
    style: Style,
    is_whole: bool,
    is_guess: bool,
    evaluator: Evaluator<Cheapest>,
    retreats: Retreats,
    /// The engine's nodes and effort when it began, and when it must end.
    first_node: u64,
    first_effort: u64,
    last_node: u64,
    last_effort: u64,
}

pub(super) struct Trials {
    /// The effort that trials may yet take.
    pub credit: f64,
    running: Option<Box<Trial>>,
    /// By style.
    spent: [u64; 4],
    lengths: Luby,
    /// The seed of the next trial.
    seed: u64,
}

impl Trials {
    /// Threads must have different numbers.
    pub fn new(thread: usize) -> Self {
        Self {
            credit: 0.0,
            running: None,
            spent: [0; 4],
            lengths: Luby::default(),
            seed: (thread as u64) << 32,
        }
    }

    /// The style of the trial that has begun, and whether it is of the whole search.
    pub fn running(&self) -> Option<(Style, bool)> {
        self.running.as_ref().map(|trial| (trial.style, trial.is_whole))
    }

    pub fn cancel(&mut self) {
        self.running = None;
    }

    fn pay(&mut self, style: Style, effort: u64) {
        self.spent[style as usize] += effort;
        if style != Style::Dive {
            self.credit -= effort as f64;
        }
    }

    /// The share of the effort for a first solution where costs matter. One that is not found soon
    /// is more likely to come from the relaxation.
    pub fn share_beside_costs(&self, tuning: &Tuning) -> f64 {
        let is_early = self.spent[Style::Shuffled as usize] < tuning.early_trials;
        if is_early { tuning.most_trial_share } else { tuning.most_trial_share / 4.0 }
    }

    /// Of these styles, the one that has had the least effort. The relaxation counts as having had
    /// the least that it takes, so that it waits until the search has cost that much.
    pub fn least_tried(&self, plan: &Plan, styles: impl Iterator<Item = Style>) -> Option<Style> {
        let least = plan.tuning.relaxed_trials_wait * plan.matrix.entries.len() as u64;
        styles.min_by_key(|&style| {
            self.spent[style as usize] + if style == Style::Relaxed { least } else { 0 }
        })
    }

    pub fn begin(
        &mut self,
        (engine, setup): (&mut Engine, &Setup),
        style: Style,
        brief: Brief<'_>,
    ) -> Result<(), SearchError> {
        let (plan, tuning) = (&setup.plan, &setup.plan.tuning);
        let strategy = self.strategy(style, &brief);
        let question =
            if style == Style::Dive { Cheapest::new(plan, 1) } else { Cheapest::any(plan) };
        let mut evaluator = Evaluator::new(question);
        let memory = brief.memory.map(|memory| memory.suited_to(&strategy.branching.rule));
        let (nodes, effort) = match style {
            Style::Shuffled => {
                (plan.most_taken as u64 + self.lengths.next() * tuning.trial_nodes, u64::MAX)
            }
            Style::Narrow | Style::Relaxed => {
                (u64::MAX, self.spent[Style::Shuffled as usize].max(tuning.slice))
            }
            // With no solution yet, a long dive would keep the other trials waiting.
            Style::Dive if cost::is_above_all(brief.bar) => {
                (u64::MAX, 2 * (brief.main_effort + self.spent[style as usize]))
            }
            Style::Dive => (u64::MAX, u64::MAX),
        };
        self.seed += 1;
        engine.with(setup, |arena, search| {
            let began = search.residue.effort();
            search.forget_forecast();
            search.brancher.seed(self.seed);
            search.load(arena, &brief.subproblem, &strategy);
            search.residue.note_run(technique_of(style), began);
            self.pay(style, search.residue.effort() - began);
            evaluator.begin(&search.residue, memory.as_ref(), brief.bar);
            self.running = Some(Box::new(Trial {
                style,
                is_whole: brief.is_whole,
                is_guess: brief.is_guess,
                evaluator,
                retreats: Retreats::new(search),
                first_node: search.nodes,
                first_effort: began,
                last_node: search.nodes.saturating_add(nodes),
                last_effort: search.residue.effort().saturating_add(effort),
            }));
            Ok(())
        })
    }

    fn strategy(&self, style: Style, brief: &Brief<'_>) -> Strategy {
        let main = &brief.strategy.branching;
        let order = Order { is_guided: false, is_shuffled: true, ..main.order.clone() };
        let plain = Branching { order, seeks_parts: true, ..Branching::default() };
        let mut policies =
            Policies { blocked: brief.strategy.policies.blocked, ..Policies::default() };
        let branching = match style {
            Style::Shuffled if main.rule.is_narrow() || matches!(main.rule, Rule::Fractions) => {
                plain
            }
            Style::Shuffled => Branching { rule: main.rule.clone(), ..plain },
            Style::Narrow => {
                Branching { rule: brief.narrow_rule.cloned().unwrap_or_default(), ..plain }
            }
            Style::Relaxed | Style::Dive => {
                policies.relaxation = Policy::Always;
                policies.matching =
                    if style == Style::Dive { Policy::Never } else { policies.matching };
                Branching {
                    rule: Rule::Dive,
                    order: Order { is_guided: true, ..plain.order },
                    ..plain
                }
            }
        };
        Strategy { branching, policies }
    }

    /// Runs the trial for a slice. Returns why that ended, and the lesson if the trial has too.
    pub fn run(
        &mut self,
        (engine, setup): (&mut Engine, &Setup),
        limits: &Limits,
    ) -> Result<(Pause, Option<Lesson>), SearchError> {
        let trial = self.running.as_mut().expect("a trial has begun");
        let (pause, solution, is_over, effort, all_effort) =
            engine.with(setup, |arena, search| {
                let began = search.residue.effort();
                let nodes_left = trial.last_node - search.nodes;
                let pause = limits.run_slice((arena, search), &mut trial.evaluator, nodes_left)?;
                let effort = search.residue.effort() - began;
                search.residue.note_more(technique_of(trial.style), effort);
                let may_retreat = trial.style == Style::Shuffled
                    && pause == Pause::SliceEnd
                    && trial.evaluator.bar() > 0;
                if may_retreat && trial.retreats.consider(search, &mut trial.evaluator) {
                    trial.last_node += setup.plan.tuning.trial_nodes + setup.plan.tuning.retreat;
                }
                let dead_ends =
                    (search.nodes - trial.first_node).saturating_sub(search.frames().len() as u64);
                let is_over = match pause {
                    Pause::SliceEnd
                        if trial.style == Style::Dive
                            && dead_ends > setup.plan.tuning.dive_failures =>
                    {
                        true
                    }
                    Pause::SliceEnd => search.residue.effort() >= trial.last_effort,
                    Pause::OutOfNodes => search.nodes == trial.last_node,
                    Pause::Exhausted | Pause::Found => true,
                };
                let found =
                    is_over.then(|| trial.evaluator.so_far(search.residue.taken(), Ranking::clone));
                let solution =
                    found.and_then(|it| Some(trial.evaluator.question.cheapest(&it)?.1.to_vec()));
                Ok((pause, solution, is_over, effort, search.residue.effort() - trial.first_effort))
            })?;
        let (style, is_whole, is_guess) = (trial.style, trial.is_whole, trial.is_guess);
        self.pay(style, effort);
        if !is_over {
            return Ok((pause, None));
        }
        self.running = None;
        Ok((
            Pause::SliceEnd,
            Some(Lesson {
                style,
                is_whole,
                solution,
                is_complete: pause == Pause::Exhausted && !is_guess,
                effort: all_effort,
            }),
        ))
    }
}

fn technique_of(style: Style) -> Technique {
    if style == Style::Dive { Technique::Dives } else { Technique::Restarts }
}
