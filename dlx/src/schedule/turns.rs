//! When a round gives a trial its turn, and what it makes of the result.

use super::round::{Method, Round};
use super::task::Task;
use super::trials::{Brief, Lesson, Style};
use crate::cost;
use crate::lock::lock;
use crate::path::Step;
use crate::question::{Kind, Question};
use crate::search::{Search, Subproblem};
use crate::snapshot::Backlog;
use crate::tuning::Technique;
use std::sync::atomic::Ordering::Relaxed;

impl<Q: Question> Round<'_, Q> {
    pub fn is_trials_turn(task: &Task<Q>) -> bool {
        task.trials
            .running()
            .is_some_and(|(style, _)| style == Style::Dive || task.trials.credit > 0.0)
    }

    /// Whether no thread has found a solution of the backlog.
    fn is_fruitless(&self, backlog: &Backlog<Q::Value>) -> bool {
        self.question.is_zero(&backlog.total) && self.delivered.load(Relaxed) == 0
    }

    fn wants_any_solution(&self, task: &Task<Q>, backlog: &Backlog<Q::Value>) -> bool {
        // A listing that took up a solution would list again what it has given away.
        let may_take_over = Q::KIND == Kind::List && task.is_intact;
        let is_open = self.is_fruitless(backlog) && (Q::KIND != Kind::List || self.whole.is_some());
        task.is_barren && (is_open || may_take_over)
    }

    /// Gives trials their share of a slice: more, the further the search seems to be from its end.
    pub fn earn(
        &self,
        search: &Search<'_>,
        task: &mut Task<Q>,
        backlog: &Backlog<Q::Value>,
        effort: u64,
    ) {
        let (plan, tuning) = (&self.setup.plan, &self.setup.plan.tuning);
        task.dive_credit += task.dive_share * effort as f64;
        if !self.wants_any_solution(task, backlog) {
            task.trials.credit = task.trials.credit.min(0.0);
        } else if self.question.wants().costs {
            let is_first = task.effort == effort;
            let grant = if is_first {
                tuning.first_solution_effort * plan.matrix.entries.len() as u64
            } else {
                0
            };
            task.trials.credit +=
                grant as f64 + task.trials.share_beside_costs(tuning) * effort as f64;
        } else if task.drought >= tuning.head_start
            || self.is_fruitless(backlog) && task.effort >= tuning.head_start
        {
            // A count gains nothing from a solution, and only a little more often from a refutation.
            let most = if Q::KIND == Kind::Count {
                tuning.most_trial_share / 2.0
            } else {
                tuning.most_trial_share
            };
            let left = task.pace.effort_left(task.effort, search.shares().0);
            let share = left / task.effort as f64 / tuning.hopeless_factor;
            task.trials.credit += share.max(tuning.least_trial_share).min(most) * effort as f64;
        }
    }

    /// The trial to begin now, if any.
    pub fn next_trial(
        &self,
        search: &Search<'_>,
        task: &mut Task<Q>,
    ) -> Option<(Style, Brief<'_>)> {
        let (tuning, Method { strategy, memory, narrow_rule }) =
            (&self.setup.plan.tuning, self.method);
        let piece = task.piece.as_ref().filter(|_| self.shares.has_spares)?;
        let (has_costs, running) =
            (self.question.wants().costs, task.trials.running().map(|it| it.0));
        let start = search.filters.relaxation.start_below(1).filter(|_| search.frames().len() > 1);
        let may_dive = has_costs
            && start.is_some()
            && task.dive_credit >= 0.0
            // Cheap nodes find their own solutions, once they have one to beat.
            && (task.dives == 0 || !strategy.policies.steps_only)
            && task.trials.credit <= 0.0
            && tuning.allows(Technique::Dives);
        let may_restart =
            running.is_none() && task.trials.credit > 0.0 && tuning.allows(Technique::Restarts);
        if running == Some(Style::Dive) || !may_dive && !may_restart {
            return None;
        }
        let backlog = lock(&self.backlog);
        let mut brief = Brief {
            subproblem: piece.subproblem.path.clone().into(),
            is_whole: false,
            is_guess: false,
            strategy,
            narrow_rule: narrow_rule.as_ref(),
            memory: memory.as_ref(),
            bar: cost::NO_BAR,
            main_effort: task.effort,
        };
        if may_dive {
            let cheapest =
                self.question.cheapest(&backlog.total).map_or(self.outer_bar, |it| it.0.into());
            brief.bar = cheapest.saturating_sub(piece.offset(self.question).into());
            // Every other dive first takes all that the fractional cover takes whole, which leaves
            // a far smaller problem.
            let whole = start
                .filter(|_| task.dives.is_multiple_of(2))
                .map_or(Vec::new(), |it| it.whole_options.clone());
            (task.dives, brief.is_guess) = (task.dives + 1, !whole.is_empty());
            let path = search.paths(2).pop()?.then(Step::taking(whole));
            brief.subproblem = Subproblem { warm_start: start.cloned(), ..path.into() };
            return Some((Style::Dive, brief));
        }
        if let Some(whole) = self.whole.filter(|_| self.is_fruitless(&backlog)) {
            (brief.subproblem, brief.is_whole) = (whole.clone().into(), true);
        }
        let is_narrow = narrow_rule.is_some()
            && !(strategy.branching.rule.is_narrow() && Q::KIND != Kind::List && !has_costs);
        let is_relaxed =
            !has_costs && self.shares.has_room_to_reason && tuning.allows(Technique::Simplex);
        let styles =
            [(Style::Shuffled, true), (Style::Relaxed, is_relaxed), (Style::Narrow, is_narrow)];
        let style = task
            .trials
            .least_tried(&self.setup.plan, styles.into_iter().filter(|it| it.1).map(|it| it.0))?;
        self.wants_any_solution(task, &backlog).then_some((style, brief))
    }

    /// Takes in what a trial has learnt. Returns whether the round must end for it.
    pub fn learn(&self, search: &mut Search<'_>, task: &mut Task<Q>, lesson: Lesson) -> bool {
        let (question, tuning) = (self.question, &self.setup.plan.tuning);
        let mut backlog = lock(&self.backlog);
        if lesson.style == Style::Dive {
            // A dive pays out of its own credit, and earns for the other trials as the main search does.
            let is_wanted = lesson.solution.is_none() && self.wants_any_solution(task, &backlog);
            let earned = if is_wanted { task.trials.share_beside_costs(tuning) } else { 0.0 };
            task.dive_credit -= lesson.effort as f64;
            task.trials.credit += earned * lesson.effort as f64;
            let share =
                if lesson.solution.is_some() { tuning.dive_share } else { task.dive_share / 2.0 };
            task.dive_share = share.max(tuning.least_dive_share);
        }
        let piece = task.piece.as_ref().expect("a trial runs beside a piece");
        let mut ends_piece =
            lesson.is_complete && (lesson.style != Style::Dive || question.wants().just_one);
        // If the path has taken the whole solution, cutting the piece around it would change nothing.
        let path = self.whole.filter(|_| lesson.is_whole).unwrap_or(&piece.subproblem.path);
        let is_news = |solution: &[_]| {
            path.steps().map(|step| step.taken.len()).sum::<usize>() < solution.len()
        };
        match (&lesson.solution, Q::KIND) {
            (Some(solution), Kind::List) if !is_news(solution) => {
                (task.is_barren, ends_piece) = (false, false)
            }
            (None, _) | (Some(_), Kind::List) if lesson.is_whole && ends_piece => {
                *lock(&self.lesson) = Some(lesson);
                return true;
            }
            (None, _) => {}
            (Some(_), Kind::Count) => (task.is_barren, ends_piece) = (false, false),
            (Some(solution), Kind::Choose) => {
                let mut value = Q::Value::default();
                question.add_solution(&mut value, [solution, &[]]);
                let value = if lesson.is_whole { value } else { piece.scale(question, value) };
                question.merge(&mut backlog.total, value);
                task.evaluator.lower_bar(self.bar_for(&backlog, piece));
                task.trials.credit = task.trials.credit.min(0.0);
                ends_piece &= lesson.style == Style::Dive;
            }
            (Some(solution), Kind::List) => {
                ends_piece = task.is_intact && !lesson.is_whole;
                if ends_piece {
                    backlog.pending.extend(piece.around(solution));
                }
            }
        }
        if ends_piece {
            search.abandon();
            self.end_piece(task, &mut backlog);
        }
        false
    }
}
