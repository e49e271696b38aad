//! A sweep along a narrow order of the items, which makes the search a dynamic programme.
//!
//! A count or the cheapest solution comes from a table of the frontier's states. Any other question
//! is answered by a tree search in that order, with the memo, and so is one whose table is too large.

use crate::branching::{Branching, Rule, sweep};
use crate::filter::Policies;
use crate::frontier::{self, Answer, Frontier, Wanted};
use crate::kernel::Verdict;
use crate::outcome::SearchError;
use crate::question::Kind;
use crate::schedule::findings::{Findings, Settlement};
use crate::schedule::method::{Ending, Method, Offer, Scene, Slot, Turn};
use crate::schedule::tree_search::{Course, TreeSearch};
use crate::search::Strategy;
use crate::tuning::Technique;
use std::sync::Arc;

/// Finding the order takes about this effort for each entry.
const PASSES: u64 = 30;

/// A dynamic programme shows no headway until it is nearly done, so it leads on trust. Where costs
/// matter, the relaxation is often quicker.
const HOPE: f64 = 8.0;
const HOPE_WITH_COSTS: f64 = 64.0;

#[derive(Default)]
pub(super) enum Sweep {
    #[default]
    Unbegun,
    Table(Box<dyn Frontier>),
    /// The tree search has yet to begin, or has begun.
    Search,
    Unable,
}

impl Sweep {
    fn begin(turn: &mut Turn<'_>) -> Result<Self, SearchError> {
        let scene = turn.scene;
        let brief = turn.scene.brief;
        let found = scene.knowledge.sweep.get_or_init(|| {
            turn.spend(if scene.plan().is_small_enough_to_analyse() {
                scene.passes(PASSES)
            } else {
                0
            });
            sweep::narrowest(&scene.setup.plan)
        });
        // Only one search may list. A count's ties fall along the order, so that more residues recur.
        let lists = brief.kind == Kind::List && found.is_narrow;
        if lists || brief.kind == Kind::Count && found.plan.is_reordered {
            turn.findings().steer(|course| {
                course.plan = Arc::clone(&found.plan);
                if lists {
                    course.strategy.branching.rule = Rule::Sweep;
                }
            });
        }
        if !found.is_narrow || !brief.multiplies {
            return Ok(Self::Unable);
        }
        Ok(Self::table(turn, found)?.unwrap_or(Self::Search))
    }

    fn table(turn: &mut Turn<'_>, found: &sweep::Sweep) -> Result<Option<Self>, SearchError> {
        let scene = turn.scene;
        let brief = turn.scene.brief;
        let wanted = if brief.wants.costs { Wanted::Cheapest } else { Wanted::Count };
        let suits = brief.ignores_mirror_images && (brief.wants.costs || brief.kind == Kind::Count);
        let whole = brief
            .scope
            .whole()
            .filter(|_| suits && scene.plan().tuning.allows(Technique::Frontier));
        let Some((whole, engine)) = whole.and_then(|it| Some((it, turn.borrow_engine()?))) else {
            return Ok(None);
        };
        let frontier = turn.on(&engine, |arena, search| {
            Ok(search.simplify(arena, whole, Policies::NONE, |residue, node, _| {
                let view = (node == Verdict::Open).then(|| residue.view())?;
                let frontier = frontier::new(view, &found.plan.rank, wanted, scene.shares.tables);
                frontier.inspect(|_| residue.note_run(Technique::Frontier, residue.effort()))
            }))
        })?;
        turn.spend(scene.passes(PASSES));
        Ok(frontier.flatten().map(Self::Table))
    }

    fn search(turn: &Turn<'_>) -> Slot {
        let scene = turn.scene;
        let found = scene.knowledge.sweep.get().filter(|_| scene.memory(&Rule::Sweep).is_some())?;
        let seeks_parts = scene.plan().tuning.allows(Technique::Parts);
        let branching =
            Branching { rule: Rule::Sweep, order: scene.brief.order.clone(), seeks_parts };
        let strategy = Strategy { branching, policies: Policies::default() };
        Some(scene.origin.search(turn.name, Course::new(&found.plan, strategy)))
    }
}

impl Method for Sweep {
    fn offer(&self, scene: Scene<'_>, _: &Findings, search: Option<&dyn TreeSearch>) -> Offer {
        let hope = if scene.brief.wants.costs { HOPE_WITH_COSTS } else { HOPE };
        match self {
            Self::Unable => Offer::Nothing,
            Self::Unbegun => {
                let price = if scene.knowledge.sweep.get().is_some() { 0 } else { PASSES };
                Offer::help(scene.passes(price), 0.33)
            }
            Self::Table(table) => {
                Offer::Finish { left: table.effort_left(), hope, shares_work: false }
            }
            Self::Search => search.map_or(Offer::unbegun(hope), |search| search.offer(hope)),
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>, search: &mut Slot) -> Result<Ending, SearchError> {
        loop {
            match self {
                Self::Unbegun => *self = Self::begin(turn)?,
                Self::Unable => return Ok(Ending::Finished),
                Self::Search => {
                    *search = search.take().or_else(|| Self::search(turn));
                    match search {
                        Some(search) => return search.work(turn),
                        None => *self = Self::Unable,
                    }
                }
                Self::Table(table) => {
                    let cutoff = turn.findings().cutoff(turn.scene.brief);
                    let (effort, answer) = table.advance(turn.scene.plan().tuning.slice, cutoff);
                    turn.spend(effort);
                    let mut findings = turn.findings();
                    match answer {
                        None => {}
                        Some(Answer::TooLarge) => *self = Self::Search,
                        Some(Answer::Count(count)) => {
                            findings.settlement = Some(Settlement::Counted(count))
                        }
                        Some(Answer::Cheapest(solution)) => {
                            let brief = turn.scene.brief;
                            turn.found +=
                                u64::from(solution.is_some_and(|it| findings.offer(brief, &it)));
                            findings.settlement = Some(Settlement::Ranked);
                        }
                    }
                }
            }
            if let Some(ending) = turn.ending() {
                return Ok(ending);
            }
        }
    }
}
