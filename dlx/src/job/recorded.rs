//! A count that leaves a decision diagram of all solutions, and the questions that this answers.

use crate::diagram::{Diagram, Draws, Halt, Interrupt, NodeId};
use crate::lock::lock;
use crate::outcome::SearchError;
use crate::path::Path;
use crate::problem::OptionId;
use crate::question::Recording;
use crate::schedule::{Context, Ending, NO_RECEIVER, Run};
use num_bigint::BigUint;
use std::hash::{BuildHasher, RandomState};
use web_time::SystemTime;

pub(super) struct Recorded {
    pub run: Run<Recording>,
    /// Whether it is made on one thread and from nothing, so that its solutions are numbered in the
    /// same way each time.
    pub is_repeatable: bool,
    pub draws: Option<Draws>,
}

impl Recorded {
    pub fn new(context: &mut Context, assumed: &Path, number: u64, is_repeatable: bool) -> Self {
        if is_repeatable {
            context.forget();
        }
        Self {
            run: Run::new(context, Recording::new(number), assumed.clone()),
            is_repeatable,
            draws: None,
        }
    }

    /// Finishes the count, and then makes a pass over its diagram. `None` if either is stopped.
    pub fn answer<T>(
        &mut self,
        context: &mut Context,
        pass: impl FnOnce(&mut Diagram, NodeId, Interrupt<'_>) -> Result<T, Halt>,
    ) -> Result<Option<T>, SearchError> {
        lock(&self.run.question().diagram).most_bytes = context.diagram_bytes()?;
        let threads = if self.is_repeatable { 1 } else { usize::MAX };
        if self.run.go_on(context, threads, NO_RECEIVER)? != Ending::Finished {
            return Ok(None);
        }
        let root = *self.run.answer().expect("it is finished");
        let mut diagram = lock(&self.run.question().diagram);
        let mut is_stopped = || {
            context.report_if_due(|| (BigUint::ZERO, 1.0));
            context.limits.is_interrupted()
        };
        pass(&mut diagram, root, &mut is_stopped).map(Some).or_else(|it| it.check().map(|()| None))
    }

    /// Hands `receive` one draw, if the ending is `Found`.
    pub fn sample(
        &mut self,
        context: &mut Context,
        seed: Option<u64>,
        receive: &mut dyn FnMut(&[OptionId]),
    ) -> Result<Ending, SearchError> {
        // In a browser the hasher has no random keys, so the time is hashed too.
        let entropy = || RandomState::new().hash_one(SystemTime::now());
        let mut draws =
            self.draws.take().unwrap_or_else(|| Draws::new(seed.unwrap_or_else(entropy)));
        let ending = self.answer(context, |diagram, root, is_stopped| {
            if *diagram.count(root, is_stopped)? == BigUint::ZERO {
                return Ok(Ending::Finished);
            } else if is_stopped() {
                return Err(Halt::Stopped);
            }
            receive(&draws.next(diagram, root));
            Ok(Ending::Found)
        });
        self.draws = Some(draws);
        Ok(ending?.unwrap_or(Ending::Stopped))
    }
}
