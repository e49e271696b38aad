//! Dives: short searches that follow the fractional cover down to a cheaper solution.

use super::attempt::{Attempt, Errand};
use crate::branching::{Branching, Order, Rule};
use crate::filter::{Policies, Policy};
use crate::outcome::SearchError;
use crate::path::Change;
use crate::question::{Cheapest, Question};
use crate::schedule::engine::Loan;
use crate::schedule::findings::Findings;
use crate::schedule::method::{Ending, Method, Offer, Scene, Slot, Turn};
use crate::schedule::tree_search::TreeSearch;
use crate::search::{Pause, Strategy, Subproblem};

/// A dive ends after this many dead ends.
const MOST_FAILURES: u64 = 15;

#[derive(Default)]
pub(super) struct Dives {
    engine: Option<Loan>,
    attempt: Option<Attempt>,
    dives: u64,
    effort: u64,
}

impl Dives {
    fn errand(&mut self, turn: &Turn<'_>) -> Option<Errand> {
        let findings = turn.findings();
        let brief = turn.scene.brief;
        let Subproblem { path, warm_start, .. } = findings.relaxed.clone()?;
        // Every other dive first takes all that the fractional cover takes whole, which leaves a far
        // smaller problem.
        let whole = warm_start.as_ref().filter(|_| self.dives.is_multiple_of(2));
        let path =
            path.then(Change::taking(whole.map_or(Vec::new(), |it| it.whole_options.clone())));
        self.dives += 1;
        let order = Order { is_guided: true, is_shuffled: true, ..Order::default() };
        Some(Errand {
            question: Cheapest::new(turn.scene.plan(), 1),
            subproblem: Subproblem { warm_start, ..path.into() },
            strategy: Strategy {
                branching: Branching { rule: Rule::Dive, order, seeks_parts: true },
                policies: Policies { relaxation: Policy::Always, ..Policies::NONE },
            },
            cutoff: brief
                .ranker
                .cheapest(&findings.best)
                .map_or(findings.cutoff(brief), |(cost, _)| cost.into()),
            seed: self.dives ^ brief.seed << 32,
        })
    }
}

impl Method for Dives {
    fn offer(&self, scene: Scene<'_>, findings: &Findings, _: Option<&dyn TreeSearch>) -> Offer {
        if !findings.may_improve(scene.brief) || findings.relaxed.is_none() {
            return Offer::Nothing;
        }
        // A first cutoff near the lower bound spares the search most of its work, so the first dives come at once.
        let is_early = self.dives - u64::from(self.attempt.is_some()) < 2
            && self.effort < 2 * findings.root_effort + 5_000_000;
        let least_share = if is_early { 0.6 } else { 0.0 };
        Offer::Help { price: 0, least_share, most_share: least_share.max(0.1) }
    }

    fn work(&mut self, turn: &mut Turn<'_>, _: &mut Slot) -> Result<Ending, SearchError> {
        self.engine = self.engine.take().or_else(|| turn.borrow_engine());
        let Some(engine) = self.engine.clone() else { return Ok(Ending::Finished) };
        loop {
            let before = turn.spent;
            let mut attempt = match self.attempt.take() {
                Some(attempt) => attempt,
                None => match self.errand(turn) {
                    Some(errand) => Attempt::begin(turn, &engine, errand)?,
                    None => return Ok(turn.forfeit()),
                },
            };
            let (pause, failures) =
                attempt.go_on(turn, &engine, u64::MAX, |attempt, search, pause| {
                    (pause, attempt.nodes(search).saturating_sub(search.frames().len() as u64))
                })?;
            if pause == Pause::OutOfNodes || pause == Pause::SliceEnd && failures <= MOST_FAILURES {
                self.attempt = Some(attempt);
            } else if attempt.share_solution(turn, &engine)? {
                turn.gain(attempt.effort);
            }
            self.effort += turn.spent - before;
            if let Some(ending) = turn.ending_after(pause) {
                return Ok(ending);
            }
        }
    }
}
