//! The rounds on one instance: who runs, for how long, and who is dropped.

use crate::answer::{Agreement, Answer};
use crate::instance::{Instance, Job};
use crate::process::Usage;
use crate::runner::{Attempt, Runner};
use std::fs::File;
use std::io::{self, BufReader};
use std::time::Duration;

/// Added to every cut-off, so that a hiccup does not drop a peer from a very short race.
const GRACE: Duration = Duration::from_millis(50);

pub struct Rules {
    pub rounds: usize,
    pub timeout: Duration,
    /// How many times slower than the fastest rival another may be in the first round.
    pub margin: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Racing,
    /// Right, but too slow to be worth more rounds.
    Behind,
    /// Killed after this long.
    OutOfTime(Duration),
    Unable,
    Disagrees,
}

/// One program's runs on one instance.
pub struct Entrant {
    pub runner: Runner,
    pub standing: Standing,
    pub wrapped: bool,
    runs: Vec<Usage>,
}

impl Entrant {
    fn new(runner: Runner) -> Self {
        Self { runner, standing: Standing::Racing, wrapped: false, runs: Vec::new() }
    }

    /// The median time and the highest peak, if every run gave the answer.
    pub fn usage(&self) -> Option<Usage> {
        if !matches!(self.standing, Standing::Racing | Standing::Behind) {
            return None;
        }
        let peak_bytes = self.runs.iter().map(|run| run.peak_bytes).max()?;
        let mut times: Vec<_> = self.runs.iter().map(|run| run.time).collect();
        times.sort();
        let time = (times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2;
        Some(Usage { time, peak_bytes })
    }

    /// The first answer that anyone gives becomes `agreed`.
    fn take_turn(
        &mut self,
        instance: &Instance,
        limit: Duration,
        agreed: &mut Option<Answer>,
    ) -> io::Result<()> {
        if self.standing != Standing::Racing {
            return Ok(());
        }
        let note = match self.runner.attempt(instance, limit)? {
            Attempt::Answered(answer, usage) => {
                let agreed = agreed.get_or_insert_with(|| answer.clone());
                let agreement = agreed.compare(&answer);
                self.wrapped = agreement == Agreement::Wrapped;
                if agreement == Agreement::Different || (self.wrapped && !self.runner.is_peer()) {
                    self.standing = Standing::Disagrees;
                    format!("DISAGREES: its answer ({answer}) is not the first one ({agreed})")
                } else {
                    self.runs.push(usage);
                    format!("{:.3?}", usage.time)
                }
            }
            Attempt::Unable(reason) => {
                self.standing = Standing::Unable;
                format!("unable: {reason}")
            }
            Attempt::OutOfTime => {
                self.standing = Standing::OutOfTime(limit);
                format!("stopped after {limit:.3?}")
            }
        };
        eprintln!("{}: {}: {note}", instance.name, self.runner.name);
        Ok(())
    }
}

pub struct Race {
    pub instance: Instance,
    pub answer: Option<Answer>,
    pub dlx: Entrant,
    pub rivals: Vec<Entrant>,
}

impl Race {
    pub fn run(
        instance: Instance,
        dlx: Runner,
        rivals: Vec<Runner>,
        rules: &Rules,
    ) -> io::Result<Self> {
        let rivals = rivals.into_iter().map(Entrant::new).collect();
        let answer = published_answer(&instance);
        let mut race = Self { instance, answer, dlx: Entrant::new(dlx), rivals };
        race.round(rules.timeout, rules.margin)?;
        let cut_off = race.cut_off(rules.timeout, rules.margin);
        for rival in &mut race.rivals {
            if rival.usage().is_some_and(|usage| usage.time > cut_off) {
                rival.standing = Standing::Behind;
            }
        }
        for _ in 1..rules.rounds {
            race.round(rules.timeout, None)?;
        }
        Ok(race)
    }

    pub fn fastest_rival(&self) -> Option<(&Entrant, Usage)> {
        let timed = self.rivals.iter().filter_map(|rival| Some((rival, rival.usage()?)));
        timed.min_by_key(|(_, usage)| usage.time)
    }

    /// Whether every `dlx` answered, and no one disagreed.
    pub fn is_sound(&self) -> bool {
        self.rivals.iter().chain([&self.dlx]).all(|entrant| {
            entrant.standing != Standing::Disagrees
                && (!entrant.runner.must_answer() || entrant.usage().is_some())
        })
    }

    fn round(&mut self, timeout: Duration, margin: Option<f64>) -> io::Result<()> {
        self.dlx.take_turn(&self.instance, timeout, &mut self.answer)?;
        for rival in 0..self.rivals.len() {
            let limit = self.cut_off(timeout, margin);
            self.rivals[rival].take_turn(&self.instance, limit, &mut self.answer)?;
        }
        Ok(())
    }

    fn cut_off(&self, timeout: Duration, margin: Option<f64>) -> Duration {
        match (self.fastest_rival(), margin) {
            (Some((_, usage)), Some(margin)) => timeout.min(usage.time.mul_f64(margin) + GRACE),
            _ => timeout,
        }
    }
}

/// The .out file beside a judge's .in file.
fn published_answer(instance: &Instance) -> Option<Answer> {
    if !matches!(instance.job, Job::Pairs | Job::Egyptian) {
        return None;
    }
    Answer::text(BufReader::new(File::open(instance.path.with_extension("out")).ok()?))
}
