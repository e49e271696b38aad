//! What is known of a problem's shape. Finding out takes time, so each kind of shape is sought only
//! once a search has taken a few times as long, and is then kept for all later searches.

use crate::branching::{Decomposition, Rule, sweep};
use crate::plan::Plan;
use crate::question::Kind;
use crate::search::Wants;
use crate::tuning::Technique;
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Structure {
    /// The plan with the best order for a sweep, and that sweep's most states if it is narrow.
    sweep: Option<(Arc<Plan>, Option<f64>)>,
    tree: Option<Option<Arc<Decomposition>>>,
}

impl Structure {
    /// Does the analyses that a search of this effort has earned. It seems to have so many times
    /// that effort left.
    pub fn analyse(&mut self, plan: &Arc<Plan>, (effort, times_left): (u64, f64), has_room: bool) {
        let (tuning, entries) = (&plan.tuning, plan.matrix.entries.len() as u64);
        if self.sweep.is_none()
            && effort >= tuning.sweep_wait * entries
            && tuning.allows(Technique::Sweep)
        {
            let sweep::Sweep { order, narrow_states } = sweep::narrowest(plan);
            let ordered = if order == plan.order {
                Arc::clone(plan)
            } else {
                Arc::new(plan.with_order(order))
            };
            self.sweep = Some((ordered, narrow_states.map(f64::exp2)));
        }
        let delay = if times_left < tuning.restart_gain { tuning.tree_delay } else { 1 };
        if self.tree.is_none()
            && effort >= delay * tuning.tree_wait * entries
            && tuning.allows(Technique::Separators)
        {
            self.tree = Some(has_room.then(|| Decomposition::new(plan)).flatten().map(Arc::new));
        }
    }

    /// The plan whose order suits a sweep.
    pub fn swept_plan(&self) -> Option<&Arc<Plan>> {
        self.sweep.as_ref().map(|(plan, _)| plan)
    }

    /// The rule that makes the search a dynamic programme, if one is worth a try after this effort.
    pub fn narrow_rule(
        &self,
        plan: &Plan,
        (kind, wants): (Kind, Wants),
        effort: u64,
    ) -> Option<Rule> {
        let tuning = &plan.tuning;
        let sweep =
            self.sweep.as_ref().and_then(|(_, states)| Some((*states)? * tuning.sweep_state));
        let tree = self.tree.iter().flatten().next().filter(|_| kind != Kind::List);
        let tree = tree.map(|tree| (tree.states * tuning.tree_state, tree));
        let is_due = |most_effort: f64, share: f64| {
            effort as f64 >= most_effort * if wants.costs { tuning.priced_share } else { share }
        };
        match (sweep, tree) {
            (_, Some((most, tree)))
                if sweep.is_none_or(|it| most < it && !tree.has_counter)
                    && is_due(most, tuning.tree_share) =>
            {
                Some(Rule::Separators(Arc::clone(tree)))
            }
            (Some(most), _) if is_due(most, 0.0) => Some(Rule::Sweep),
            _ => None,
        }
    }
}
