//! Gaussian elimination modulo 2 and 3 at the root, as SAT solvers use on XOR constraints.
//!
//! It refutes at once some problems that a search would take for ever on, and may fix options.

use crate::outcome::SearchError;
use crate::parity::{Conclusion, Elimination, MODULI};
use crate::schedule::bid::{Bid, Share};
use crate::schedule::findings::{Findings, Termination};
use crate::schedule::method::{Ending, Env, Method, Turn};

/// Writing the equations down takes about this effort for each entry.
const PASSES: u64 = 4;

/// A guess at how much quicker a search gets, in proportion to the share of options that are fixed.
const SPEEDUP_OF_ALL: f64 = 8.0;

#[derive(Default)]
pub(super) struct ParityCheck {
    /// The number of moduli that it has begun on.
    begun: usize,
    elimination: Option<Elimination>,
}

impl ParityCheck {
    fn begin(&mut self, turn: &mut Turn<'_>) -> Result<Option<Elimination>, SearchError> {
        let env = turn.env;
        let modulus = MODULI.get(self.begun);
        let Some((&modulus, whole)) = modulus.zip(env.query.scope.enclosing()) else {
            return Ok(None);
        };
        self.begun += 1;
        turn.spend(env.passes(PASSES));
        let elimination = turn.read_residue(whole, |view| {
            let exact = view.open.iter().filter(|open| open.need == open.room);
            let items = exact.map(|open| (open.item, open.need)).collect();
            let options = view.live.iter().map(|live| live.option).collect();
            Elimination::new(view.matrix, items, options, modulus, env.memory.helper_notes)
        })?;
        Ok(elimination.flatten())
    }
}

impl Method for ParityCheck {
    fn bid(&self, env: Env<'_>, findings: &Findings) -> Bid {
        match self.elimination {
            _ if findings.has_solution => Bid::None,
            Some(_) => Bid::help(0, Share::MEDIUM),
            None if self.begun < MODULI.len() => Bid::help(env.with_engine(0), Share::MEDIUM),
            None => Bid::None,
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError> {
        if self.elimination.is_none() {
            self.elimination = self.begin(turn)?;
        }
        while let Some(elimination) = &mut self.elimination {
            let (effort, conclusion) = elimination.advance(turn.env.plan().tuning.slice);
            turn.spend(effort);
            match (conclusion, turn.ending()) {
                (None, None) => continue,
                (None, Some(ending)) => return Ok(ending),
                (Some(Conclusion::Refuted(_)), _) => {
                    turn.gain(0);
                    turn.findings().termination = Some(Termination::Ranked);
                }
                (Some(Conclusion::Settled(change)), _)
                    if change.is_empty() || !turn.env.query.scope.is_whole() => {}
                (Some(Conclusion::Settled(change)), _) => {
                    let settled = change.taken.len() + change.ruled_out.len();
                    log::debug!("parity settles {settled} options");
                    let share = settled as f64 / turn.env.plan().usable_count as f64;
                    turn.gain(0);
                    turn.findings().fix_at_root(
                        turn.env.query,
                        &change,
                        1.0 + SPEEDUP_OF_ALL * share,
                    );
                }
            }
            self.elimination = None;
        }
        Ok(Ending::Finished)
    }
}
