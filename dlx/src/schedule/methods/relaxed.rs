//! The search with the simplex at every node.
//!
//! With costs it is a branch and bound, which takes up the least lower bound first. Without, it follows the
//! fractional cover to any solution, and may refute what no counting of options would.

use crate::branching::{Branching, Order, Rule};
use crate::filter::{Policies, Policy};
use crate::outcome::SearchError;
use crate::schedule::findings::Findings;
use crate::schedule::method::{Ending, Method, Offer, Scene, Slot, Turn};
use crate::schedule::tree_search::{Course, TreeSearch};
use crate::search::{Strategy, Subproblem};
use crate::tuning::Technique;

/// With costs it leads until another method shows that it is nearer to its end. Without, it seldom wins.
const HOPE_WITH_COSTS: f64 = 4.0;

/// Without costs it starts once it has earned this effort for each entry, which is about its least.
const PASSES: u64 = 50;

#[derive(Default)]
pub(super) struct Relaxed {
    is_unable: bool,
    /// Whether the root's relaxation is solved. That is where most refutations come.
    is_past_root: bool,
}

fn course(scene: Scene<'_>) -> Course {
    let brief = scene.brief;
    let has_costs = scene.brief.wants.costs;
    let branching = Branching {
        rule: if has_costs { Rule::Fractions } else { Rule::Dive },
        order: Order { is_guided: true, ..brief.order.clone() },
        seeks_parts: (brief.multiplies || !has_costs)
            && scene.plan().tuning.allows(Technique::Parts),
    };
    let matching = if has_costs { Policy::WhileItPays } else { Policy::AtRoot };
    let policies = Policies { matching, relaxation: Policy::Always, ..Policies::NONE };
    let course = Course::new(&scene.setup.plan, Strategy { branching, policies });
    Course { is_best_first: has_costs, ..course }
}

impl Method for Relaxed {
    fn offer(
        &self,
        scene: Scene<'_>,
        findings: &Findings,
        search: Option<&dyn TreeSearch>,
    ) -> Offer {
        let has_costs = scene.brief.wants.costs;
        let is_able = scene.shares.has_room_to_reason
            && scene.plan().tuning.allows(Technique::Simplex)
            && !self.is_unable;
        // Bounds that do not add up are the usual reason for a rota to have no solution.
        let share = if scene.plan().bounded { 0.25 } else { 0.1 };
        match search {
            _ if !is_able || findings.has_solution && !has_costs => Offer::Nothing,
            Some(search) if has_costs => search.offer(HOPE_WITH_COSTS),
            None if has_costs => Offer::unbegun(HOPE_WITH_COSTS),
            Some(search) if self.is_past_root => search.offer(f64::INFINITY),
            Some(_) => Offer::help(0, share),
            None => Offer::help(scene.passes(PASSES), share),
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>, search: &mut Slot) -> Result<Ending, SearchError> {
        if search.is_none() {
            *search = turn.scene.origin.scout(turn.name, course(turn.scene));
            self.is_unable = search.is_none();
        }
        let Some(search) = search else { return Ok(Ending::Finished) };
        let ending = search.work(turn)?;
        if ending == Ending::Finished {
            let effort = search.headway().effort;
            search.inspect(&mut |search, is_whole| {
                let Some(path) = search.first_node() else { return };
                self.is_past_root = true;
                let Some(prices) = search.filters.relaxation.start_below(1).filter(|_| is_whole)
                else {
                    return;
                };
                let mut findings = turn.findings();
                let warm_start = Some(prices.clone());
                if findings.relaxed.is_none() && turn.scene.brief.wants.costs {
                    findings.root_effort = effort;
                    findings.steer(|course| course.warm_start.clone_from(&warm_start));
                }
                findings.relaxed = Some(Subproblem { warm_start, ..path.into() });
            });
        }
        Ok(ending)
    }
}
