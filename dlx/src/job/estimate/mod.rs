//! What a count would find and take: from the count itself if it soon ends, and else from samples of
//! the search that it has settled on.
//!
//! All budgets are in effort, not time, so that a seed always gives the same samples.

mod figures;
mod tours;

pub use figures::{Approximation, Estimate, Unknown};

use crate::outcome::{Outcome, SearchError};
use crate::path::Path;
use crate::question::Counting;
use crate::schedule::{Context, NO_RECEIVER, Outlook, Run};
use std::sync::Arc;
use tours::{Sampler, Tour};
use web_time::Instant;

/// The samples get one part in this many of the count's effort. While they disagree they go on, up
/// to all of it.
const SAMPLING_PARTS: u64 = 4;

/// A subtree is searched whole if the count's effort would do for this many of them.
const SMALL_SUBTREES: u64 = 10_000;

/// A mean is believed if it is of so many tours, and its standard error is at most this share of it.
const LEAST_TOURS: usize = 10;
const MOST_ERROR: f64 = 0.35;

/// Sampling ends early only at this far smaller error, since a run of light tours looks precise.
const GOOD_ERROR: f64 = 0.1;

/// More tours would add memory, and little else.
const MOST_TOURS: usize = 100_000;

/// The samples have missed something if the count has already passed their mean by this factor.
const MOST_SHORTFALL: f64 = 3.0;

/// No figure is given if what the samples cannot see could make it this many times too high.
const MOST_EXCESS: f64 = 10.0;

/// The memo spares next to nothing in a search of this effort.
const UNAIDED_EFFORT: f64 = 1e4;

/// How far the real count got.
struct Reached {
    solutions: f64,
    nodes: f64,
    seconds: f64,
    effort: f64,
}

pub(super) fn estimate(
    context: &mut Context,
    root: &Path,
    seed: u64,
) -> Result<Outcome<Estimate>, SearchError> {
    // What a search has learnt shapes its tree, so this one starts and ends with a clean slate.
    context.forget();
    let estimate = count_or_sample(context, root, seed)?;
    context.drop_tables();
    context.forget();
    Ok(estimate.map_or(Outcome::Stopped { so_far: Estimate::default() }, Outcome::Finished))
}

/// `None` if it is stopped.
fn count_or_sample(
    context: &mut Context,
    root: &Path,
    seed: u64,
) -> Result<Option<Estimate>, SearchError> {
    let started = Instant::now();
    let nodes_before = context.stats().nodes;
    let mut run = Run::new(context, Counting, root.clone());
    run.most_effort = context.setup.plan.tuning.estimate_effort;
    run.go_on(context, 1, NO_RECEIVER)?;
    let reached = Reached {
        seconds: started.elapsed().as_secs_f64(),
        solutions: run.so_far().to_f64(),
        nodes: (context.stats().nodes - nodes_before) as f64,
        effort: run.effort() as f64,
    };
    if let Some(count) = run.answer() {
        let [solutions, nodes, seconds] =
            [reached.solutions, reached.nodes, reached.seconds].map(Approximation::exactly);
        let count = Some(count.to_big());
        return Ok(Some(Estimate { solutions, nodes, seconds, samples: 0, count }));
    }
    let Some(outlook) = run.outlook(context).filter(|_| run.is_spent()) else { return Ok(None) };
    drop(run);
    // On the search's own plan, its engine keeps the weights and the forecast that it has learnt.
    let plan = std::mem::replace(&mut context.setup.plan, Arc::clone(&outlook.plan));
    let tours = sample(context, &outlook, seed);
    context.setup.plan = plan;
    Ok(tours?.map(|tours| conclude(&reached, &outlook, &tours)))
}

/// At least one tour, or `None` if it is stopped.
fn sample(
    context: &Context,
    outlook: &Outlook,
    seed: u64,
) -> Result<Option<Vec<Tour>>, SearchError> {
    let limits = &context.limits;
    let budget = outlook.plan.tuning.estimate_effort;
    context.with_engine(|arena, search| {
        let forecast = search.forecast.clone();
        let began = search.residue.effort();
        let mut sampler = Sampler::new(seed, forecast.clone(), budget / SMALL_SUBTREES);
        let mut tours = Vec::new();
        let mut next_look = budget / SAMPLING_PARTS;
        while tours.len() < MOST_TOURS {
            // Tables must be packed as for the real subtrees, and not for the tours' thin ones.
            search.forecast.clone_from(&forecast);
            sampler.begin_tour(&search.residue);
            let mut tour = Tour::default();
            let mut is_spent = false;
            for piece in &outlook.start {
                search.load(&piece.subproblem, &outlook.strategy);
                while search.is_busy() && !is_spent {
                    limits.run_slice(arena, search, &mut sampler, u64::MAX)?;
                    if limits.are_reached() {
                        return Ok(None);
                    }
                    is_spent = search.residue.effort() - began >= budget;
                }
                let seen = sampler.take(&search.residue);
                let copies = piece.multiplier.as_ref().map_or(1.0, |copies| copies.to_f64());
                tour.solutions += copies * seen.solutions;
                tour.nodes += seen.nodes;
                tour.effort += seen.effort;
                if is_spent {
                    break;
                }
            }
            // A tour that is cut short still counts, since it may have found the heaviest branch.
            tours.push(tour);
            if is_spent {
                break;
            } else if search.residue.effort() - began >= next_look {
                let figures = [|it: &Tour| it.solutions, |it: &Tour| it.effort];
                let is_good =
                    |figure| Mean::of(&tours, figure).is_ok_and(|it| it.error <= GOOD_ERROR);
                if figures.into_iter().all(is_good) {
                    break;
                }
                next_look += budget / SAMPLING_PARTS;
            }
        }
        Ok(Some(tours))
    })
}

/// The mean of one figure of the tours.
#[derive(Clone, Copy)]
struct Mean {
    value: f64,
    /// Its standard error, as a share of it.
    error: f64,
}

impl Mean {
    fn of(tours: &[Tour], figure: fn(&Tour) -> f64) -> Result<Self, Unknown> {
        let count = tours.len() as f64;
        let value = tours.iter().map(|tour| figure(tour) / count).sum::<f64>();
        let squares: f64 = tours.iter().map(|tour| (figure(tour) / value - 1.0).powi(2)).sum();
        let error = (squares / (count - 1.0) / count).sqrt();
        if value == 0.0 {
            Err(Unknown::NoSolutionSampled)
        } else if tours.len() >= LEAST_TOURS && error <= MOST_ERROR {
            Ok(Self { value, error })
        } else {
            Err(Unknown::Scattered)
        }
    }

    /// Refuses a mean that is far below what the count has seen for itself.
    fn checked(self, seen: f64) -> Result<Self, Unknown> {
        if self.value * MOST_SHORTFALL >= seen { Ok(self) } else { Err(Unknown::Scattered) }
    }
}

fn conclude(reached: &Reached, outlook: &Outlook, tours: &[Tour]) -> Estimate {
    let figure = |at_least: f64, mean: Result<Mean, Unknown>| match mean {
        Ok(Mean { value, error }) => {
            let mean = value.max(at_least);
            Approximation { mean, standard_error: mean * error, at_least, unknown: None }
        }
        Err(reason) => Approximation::untold(at_least, reason),
    };
    let solutions = Mean::of(tours, |it| it.solutions).and_then(|it| it.checked(reached.solutions));
    let left = effort_left(reached, outlook, tours);
    let total = |so_far: f64, for_each_effort: f64| {
        figure(
            so_far,
            left.map(|left| Mean { value: so_far + left.value * for_each_effort, ..left }),
        )
    };
    let sum = |figure: fn(&Tour) -> f64| tours.iter().map(figure).sum::<f64>();
    Estimate {
        solutions: figure(reached.solutions, solutions),
        nodes: total(reached.nodes, sum(|it| it.nodes) / sum(|it| it.effort)),
        seconds: total(reached.seconds, reached.seconds / reached.effort),
        samples: tours.len() as u64,
        count: None,
    }
}

/// The effort that the count has yet to spend. The tours have no memo, so that is allowed for here.
fn effort_left(reached: &Reached, outlook: &Outlook, tours: &[Tour]) -> Result<Mean, Unknown> {
    let done = outlook.effort * outlook.memo_gain;
    let whole = Mean::of(tours, |it| it.effort).and_then(|it| it.checked(done));
    let is_dp = outlook.dp_leads_from <= reached.effort;
    let whole = whole.map_err(|it| if is_dp { Unknown::DynamicProgramme } else { it })?;
    // The memo's gain may stay as it is, or go on growing as the same power of the search's size.
    let span = |effort: f64| (effort / UNAIDED_EFFORT).ln().max(1.0);
    let growth = outlook.memo_gain.powf((span(whole.value) / span(done) - 1.0).max(0.0));
    let left = (whole.value - done).max(0.0) / outlook.memo_gain / growth.sqrt();
    let soonest_end = outlook.dp_leads_from.max(reached.effort);
    if growth.sqrt() > MOST_EXCESS || reached.effort + left > MOST_EXCESS * soonest_end {
        return Err(Unknown::DynamicProgramme);
    }
    Ok(Mean { value: left, ..whole })
}
