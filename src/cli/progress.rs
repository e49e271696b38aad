//! The progress bar of a search, on a terminal only.

use super::lock::lock;
use super::watchdog::{self, Guard};
use dlx::{Objective, Progress, Sense, Solver};
use dlx_puzzles::answer::gap;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// How long the terminal is left alone before the bar appears.
pub const PATIENCE: Duration = Duration::from_secs(1);
const STEPS: u64 = 10_000;

/// Shows a solver's progress until it is dropped. Meanwhile the watchdog may cut the search off.
#[must_use = "the bar goes when this is dropped"]
pub struct Watch {
    display: Option<Arc<Mutex<Display>>>,
    guard: Option<Guard>,
}

struct Display {
    bar: Option<ProgressBar>,
    quiet_since: Instant,
    /// The first report. A resumed search does not start from nothing.
    origin: Option<(Instant, f64)>,
    /// What the search's costs mean, if not themselves.
    objective: Option<Objective>,
}

impl Watch {
    pub fn start<V>(solver: &mut Solver<V>) -> Self {
        Self::with_objective(solver, None)
    }

    pub fn with_objective<V>(solver: &mut Solver<V>, objective: Option<Objective>) -> Self {
        if !io::stderr().is_terminal() {
            return Self { display: None, guard: Some(Guard::new()) };
        }
        let display = Display { bar: None, quiet_since: Instant::now(), origin: None, objective };
        let display = Arc::new(Mutex::new(display));
        let while_watched = Arc::downgrade(&display);
        solver.on_progress(move |progress| {
            if let Some(display) = while_watched.upgrade() {
                lock(&display).show(progress);
            }
        });
        let shown = Arc::downgrade(&display);
        watchdog::on_cutoff(move || drop(Self { display: shown.upgrade(), guard: None }));
        Self { display: Some(display), guard: Some(Guard::new()) }
    }

    /// Keeps the watchdog away from now on, because the search prints as it goes.
    pub fn unguard(&mut self) {
        self.guard = None;
    }

    /// Takes the bar away for a while, because an answer is about to go to the terminal.
    pub fn make_room(&self) {
        if let Some(display) = &self.display {
            let mut display = lock(display);
            display.quiet_since = Instant::now();
            display.bar.take().inspect(|bar| bar.finish_and_clear());
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.make_room();
    }
}

impl Display {
    fn show(&mut self, Progress { solutions, share_done, best_cost, lower_bound, .. }: &Progress) {
        let (since, share_then) = *self.origin.get_or_insert((Instant::now(), *share_done));
        if self.quiet_since.elapsed() < PATIENCE {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("[{bar:20}] {wide_msg}");
            let style = style.expect("the template is valid").progress_chars("=> ");
            ProgressBar::new(STEPS).with_style(style)
        });
        let left = time_left(since.elapsed(), share_then, *share_done);
        let percent = share_done * 100.0;
        let objective = self.objective.as_ref();
        let total = |cost: u64| objective.map_or(cost.into(), |it| it.total(cost));
        let sense = objective.map_or(Sense::Minimise, Objective::sense);
        bar.set_message(match (best_cost.map(total), lower_bound.map(total)) {
            (Some(cost), Some(bound)) => {
                format!("cost {cost}, {}, {percent:.1}% done", gap(Some(cost), bound, sense))
            }
            (None, Some(bound)) => format!("no solution yet, {}", gap(None, bound, sense)),
            (_, None) => format!("{percent:.1}% done, {left}, {solutions} solutions"),
        });
        bar.set_position((share_done * STEPS as f64) as u64);
    }
}

fn time_left(elapsed: Duration, share_then: f64, share_now: f64) -> String {
    const MILLENNIUM: f64 = 3.2e10;
    match elapsed.as_secs_f64() * (1.0 - share_now) / (share_now - share_then) {
        seconds @ 0.0..MILLENNIUM => {
            format!("about {} left", HumanDuration(Duration::from_secs_f64(seconds)))
        }
        _ => "no end in sight yet".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_this_run_s_own_pace() {
        let ten = Duration::from_secs(10);
        assert_eq!(time_left(ten, 0.5, 0.625), "about 30 seconds left");
        assert_eq!(time_left(ten, 0.5, 0.5), "no end in sight yet");
        assert_eq!(time_left(ten, 0.0, 1e-300), "no end in sight yet");
    }
}
