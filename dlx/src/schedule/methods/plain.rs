//! The plain search: Algorithm X with the memo and independent parts.
//!
//! It is the only method that lists, and the one whose course the helpers steer. Where costs matter,
//! it prunes by rough prices, on no more than half of its effort unless they save more. So it is never
//! much slower than a listing of every solution.

use crate::branching::{Branching, Rule};
use crate::filter::{Policies, Policy};
use crate::outcome::SearchError;
use crate::question::Kind;
use crate::schedule::findings::{Findings, Track};
use crate::schedule::method::{Ending, Method, Offer, Scene, Slot, Turn};
use crate::schedule::tree_search::{Course, TreeSearch};
use crate::search::Strategy;
use crate::tuning::Technique;

/// With no end in sight, it leads only where no other method applies.
const HOPE: f64 = 256.0;

/// Rough prices serve short options nearly as well as the simplex, at a small part of the effort.
const HOPE_WITH_ROUGH_PRICES: f64 = 1.0;

#[derive(Default)]
pub(super) struct Plain {
    /// Whether its course has all that takes time to set up.
    is_equipped: bool,
}

/// A search for one solution is mostly over before the memo or parts could pay, so it starts bare.
fn bare_course(scene: Scene<'_>) -> Course {
    let branching = Branching { order: scene.brief.order.clone(), ..Branching::default() };
    let strategy = Strategy { branching, policies: Policies::default() };
    Course { uses_memo: false, ..Course::new(&scene.setup.plan, strategy) }
}

fn equip(course: &mut Course, scene: Scene<'_>) {
    let brief = scene.brief;
    let tuning = &scene.plan().tuning;
    let Strategy { branching, policies } = &mut course.strategy;
    course.uses_memo = true;
    course.is_best_first = brief.wants.costs;
    branching.seeks_parts = brief.multiplies && tuning.allows(Technique::Parts);
    if brief.wants.costs {
        branching.rule = Rule::MinimumRemaining;
    }
    if scene.shares.has_room_to_reason {
        policies.relaxation = if brief.wants.costs { Policy::AtRoot } else { Policy::WhileItPays };
        policies.is_rough = brief.wants.costs;
    }
    if tuning.filters_always {
        *policies = Policies { is_rough: policies.is_rough, ..Policies::all(Policy::Always) };
    }
}

impl Method for Plain {
    fn offer(
        &self,
        scene: Scene<'_>,
        findings: &Findings,
        search: Option<&dyn TreeSearch>,
    ) -> Offer {
        let plan = scene.plan();
        let suits_steps = !plan.bounded
            && plan.mean_length <= 5.0
            && findings.relaxed.is_some()
            && scene.brief.wants.costs;
        let hope = if suits_steps { HOPE_WITH_ROUGH_PRICES } else { HOPE };
        search.map_or(Offer::unbegun(hope), |search| search.offer(hope))
    }

    fn work(&mut self, turn: &mut Turn<'_>, search: &mut Slot) -> Result<Ending, SearchError> {
        let scene = turn.scene;
        let mut findings = turn.findings();
        let is_wanted = scene.brief.kind == Kind::Count || scene.brief.wants.costs;
        findings.course.get_or_insert_with(|| bare_course(scene));
        if !self.is_equipped
            && (is_wanted
                || findings.plain.effort > scene.passes(4 * scene.plan().tuning.head_start_passes))
        {
            self.is_equipped = true;
            findings.steer(|course| equip(course, scene));
        }
        let is_new = std::mem::take(&mut findings.is_course_new);
        let course = || findings.course.clone().expect("it has a course");
        let search = match search {
            Some(search) if is_new => {
                search.change_course(course(), &findings);
                search
            }
            search => search.get_or_insert_with(|| scene.origin.search(turn.name, course())),
        };
        drop(findings);
        let ending = search.work(turn)?;
        if ending == Ending::Finished {
            let mut findings = turn.findings();
            findings.plain = search.headway();
            if let Track::Wanted(effort) = findings.track {
                findings.track = Track::None;
                search.inspect(&mut |search, _| {
                    let subtree = search.subtree_of(effort);
                    let track = subtree.map(|path| Track::Ready(path, search.forecast.clone()));
                    track.into_iter().for_each(|track| findings.track = track);
                });
            }
        }
        Ok(ending)
    }
}
