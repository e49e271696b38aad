//! What the methods of one run are asked, and what they tell each other.

use super::bulletin::Bulletin;
use super::scope::Scope;
use super::tree_search::Course;
use crate::branching::Order;
use crate::count::Count;
use crate::cutoff::Cutoff;
use crate::forecast::Forecast;
use crate::local_search::Model;
use crate::path::{Change, Path};
use crate::problem::OptionId;
use crate::question::{Cheapest, Kind, Question, Ranking};
use crate::search::{Subproblem, Wants};
use std::sync::Arc;

/// The question, in terms that every method understands.
pub(super) struct Brief {
    pub kind: Kind,
    pub wants: Wants,
    pub multiplies: bool,
    pub ignores_mirror_images: bool,
    /// Keeps the shared solutions. It is the question itself, or else asks for any solution.
    pub ranker: Cheapest,
    /// The order of ways that the caller has asked for.
    pub order: Order,
    pub scope: Scope,
    /// Where each new incumbent is posted, if anyone is looking.
    pub bulletin: Option<Arc<Bulletin>>,
    /// Only solutions that cost less are wanted.
    pub ceiling: Cutoff,
    /// The caller's options to begin from, and seed for the heuristics.
    pub start: Vec<OptionId>,
    pub seed: u64,
}

/// The end of a run.
pub(super) enum Settlement {
    /// The shared solutions are all that are wanted. If there are none, there is no solution.
    Ranked,
    Counted(Count),
    /// A tree search for the question itself has finished, and holds the answer.
    Searched,
}

/// Subproblems that stand for the whole, since the others only mirror them or have no solution.
pub(super) struct Mirrors {
    pub images: Vec<Image>,
    /// About how many times as quick they are to search as those before.
    pub gain: f64,
    /// How many times they have been reduced.
    pub edition: u32,
}

#[derive(Clone)]
pub(super) struct Image {
    pub path: Path,
    /// How many solutions each of its own stands for, as a product.
    pub copies: Vec<usize>,
    pub share: f64,
}

impl Image {
    pub fn whole(brief: &Brief) -> Option<Self> {
        brief.scope.whole().cloned().map(|path| Self { path, copies: Vec::new(), share: 1.0 })
    }
}

/// How a tree search is getting on.
#[derive(Clone, Copy)]
pub(super) struct Headway {
    /// Its effort since it last started, and what it seems to have left.
    pub effort: u64,
    pub left: f64,
    /// How many times as long it would have taken without the memo.
    pub memo_gain: f64,
}

impl Default for Headway {
    fn default() -> Self {
        Self { effort: 0, left: f64::INFINITY, memo_gain: 1.0 }
    }
}

impl Headway {
    /// Whether it has so much left that it would start again by a better course.
    pub fn is_long(&self) -> bool {
        self.left >= 3.0 * self.effort as f64
    }
}

/// A subtree that the plain search is in, for strategies to race on.
#[derive(Default)]
pub(super) enum Track {
    #[default]
    None,
    /// One that should take at most this effort.
    Wanted(u64),
    /// With the search's forecast, so that others pack their tables as it would.
    Ready(Path, Forecast),
}

#[derive(Default)]
pub(super) struct Findings {
    pub settlement: Option<Settlement>,
    /// The cheapest solutions that any method has found.
    pub best: Ranking,
    /// Whether one is known, even if the question keeps none.
    pub has_solution: bool,
    /// The solutions that a listing has delivered.
    pub delivered: u64,
    /// No solution that is still wanted costs less.
    pub lower_bound: u64,
    /// The same, or higher. It is measured at stops too, so it must not shape the run.
    pub latest_lower_bound: u64,
    pub mirrors: Option<Mirrors>,
    /// The model for local search, with the region of the scope that it is of.
    pub model: Option<(Path, Arc<Model>)>,
    /// The first node of the latest piece whose relaxation was solved, with its prices.
    pub relaxed: Option<Subproblem>,
    /// The effort that the first such node took.
    pub root_effort: u64,
    /// The course that the plain search should take, and whether it has yet to hear of it.
    pub course: Option<Course>,
    pub is_course_new: bool,
    /// The plain search's headway, and its share of all effort.
    pub plain: Headway,
    pub plain_share: f64,
    pub track: Track,
}

impl Findings {
    /// The cost that a further solution must beat.
    pub fn cutoff(&self, brief: &Brief) -> Cutoff {
        brief.ranker.cutoff(&self.best).min(brief.ceiling)
    }

    /// Whether costs matter, and a solution could be cheaper than any that is known.
    pub fn may_improve(&self, brief: &Brief) -> bool {
        brief.wants.costs
            && brief.ranker.cheapest(&self.best).is_none_or(|(cost, _)| cost > self.lower_bound)
    }

    /// Takes in solutions, and says whether any of them is kept.
    pub fn rank(&mut self, brief: &Brief, solutions: Ranking) -> bool {
        let before = self.best.entrants();
        brief.ranker.merge(&mut self.best, solutions.below(brief.ceiling));
        self.has_solution |= self.best.entrants() > 0;
        if let Some((bulletin, (cost, options))) =
            brief.bulletin.as_ref().zip(brief.ranker.cheapest(&self.best))
        {
            bulletin.post_solution(cost, options);
        }
        if brief.kind == Kind::Choose && self.cutoff(brief) <= self.lower_bound.into() {
            self.settlement.get_or_insert(Settlement::Ranked);
        }
        self.best.entrants() > before
    }

    pub fn raise_lower_bound(&mut self, lower_bound: u64, is_between_turns: bool) {
        self.latest_lower_bound = self.latest_lower_bound.max(lower_bound);
        if is_between_turns {
            self.lower_bound = self.lower_bound.max(lower_bound);
        }
    }

    /// The same for one solution.
    pub fn offer(&mut self, brief: &Brief, solution: &[OptionId]) -> bool {
        let mut ranking = Ranking::default();
        brief.ranker.add_solution(&mut ranking, [solution, &[]]);
        self.rank(brief, ranking)
    }

    /// The subproblems that stand for the whole. There are none if the run began with several.
    pub fn images(&self, brief: &Brief) -> Vec<Image> {
        self.mirrors
            .as_ref()
            .map_or(Vec::from_iter(Image::whole(brief)), |mirrors| mirrors.images.clone())
    }

    /// Gives the tree searches new images, which should be so many times as quick.
    pub fn set_images(&mut self, images: Vec<Image>, gain: f64) {
        let edition = self.mirrors.as_ref().map_or(0, |mirrors| mirrors.edition) + 1;
        self.mirrors = Some(Mirrors { images, gain, edition });
    }

    /// Has the tree searches make a change that no solution disagrees with.
    pub fn narrow(&mut self, brief: &Brief, change: &Change, gain: f64) {
        let mut images = self.images(brief);
        images.iter_mut().for_each(|image| image.path = image.path.then(change.clone()));
        self.set_images(images, gain);
    }

    /// Has the plain search change its course.
    pub fn steer(&mut self, change: impl FnOnce(&mut Course)) {
        if let Some(course) = &mut self.course {
            change(course);
        }
        self.is_course_new = true;
    }
}
