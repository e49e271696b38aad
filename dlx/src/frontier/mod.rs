//! Frontier-based search (Kawahara, Inoue, Iwashita and Minato, 2017): a dynamic programme along an
//! order of the items.
//!
//! The options are decided in a fixed order, a stage at a time. The *frontier* is the items that
//! have both decided and undecided options. Partial solutions that leave the frontier in the same
//! *state* have the same completions, so they are merged. The states after one stage are a *layer*.
//!
//! The published method builds a decision diagram of all the layers. Ours keeps only the current
//! layer and the next, with a count or the cheapest partial solution for each state. A state is
//! packed into 128 bits, and one stage can decide all the options of an item.

mod stages;
mod transition;
mod trie;

use crate::count::Count;
use crate::cutoff::Cutoff;
use crate::kernel::View;
use crate::problem::OptionId;
use foldhash::fast::FixedState;
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use stages::Stages;
use transition::{PackedState, Transition};

/// The most bits that a frontier may take.
pub(crate) const STATE_BITS: u32 = PackedState::BITS;

/// Links are numbered in 32 bits, and this leaves room for one more layer of them.
const MOST_LINKS: usize = 1 << 31;

/// The moving average of a stage's effort spans about this many stages.
const AVERAGED_STAGES: f64 = 8.0;

#[derive(Clone, Copy)]
pub(crate) enum Wanted {
    Count,
    Cheapest,
}

pub(crate) enum Answer {
    Count(Count),
    /// None if no solution is below the cutoff.
    Cheapest(Option<Vec<OptionId>>),
    /// The layers have outgrown their memory.
    TooLarge,
}

/// A resumable frontier-based search.
pub(crate) trait FrontierSearch: Send {
    /// Works for about this effort. Returns the effort, and the answer once there is one.
    fn advance(&mut self, effort: u64, cutoff: Cutoff) -> (u64, Option<Answer>);

    /// The effort that is left, if later stages are like the latest.
    fn effort_left(&self) -> f64;
}

/// A search of the residue by rising `rank` of its items, within so many `bytes`. `None` if the
/// frontier does not fit in a state, the stages do not fit in the memory, or there are soft rules.
pub(crate) fn new(
    view: View<'_>,
    rank: &[u32],
    wanted: Wanted,
    bytes: usize,
) -> Option<Box<dyn FrontierSearch>> {
    let stages = view.matrix.tariffs.is_empty().then(|| Stages::new(view, rank))??;
    let bytes = bytes.checked_sub(stages.bytes())?;
    Some(match wanted {
        Wanted::Count => Box::new(LayeredSearch::new(stages, Counter, 1.into(), bytes)),
        Wanted::Cheapest => {
            let start =
                Partial { cost: view.matrix.total_cost(view.taken), last: NONE, pending: NONE };
            let trails = Trails { taken: view.taken.to_vec(), links: Vec::new() };
            Box::new(LayeredSearch::new(stages, trails, start, bytes))
        }
    })
}

/// What is kept of the partial solutions that lead to one state.
trait Tally: Send {
    type Value: Send;

    /// The value after taking an option, or after taking none. `None` if it is not below the
    /// cutoff.
    fn extend(
        value: &Self::Value,
        transition: Option<&Transition>,
        cutoff: Cutoff,
    ) -> Option<Self::Value>;

    fn merge(into: &mut Self::Value, value: Self::Value);

    /// Called for each value of a finished layer. Returns the bytes that the value holds on the
    /// heap.
    fn commit(&mut self, value: &mut Self::Value) -> usize;

    /// The bytes that outlast a layer.
    fn bytes(&self) -> usize;

    fn answer(&self, value: Option<Self::Value>) -> Answer;
}

/// Counts the partial solutions.
struct Counter;

impl Tally for Counter {
    type Value = Count;

    #[inline]
    fn extend(value: &Count, _: Option<&Transition>, _: Cutoff) -> Option<Count> {
        Some(value.clone())
    }

    #[inline]
    fn merge(into: &mut Count, value: Count) {
        *into += value;
    }

    fn commit(&mut self, value: &mut Count) -> usize {
        value.heap_bytes()
    }

    fn bytes(&self) -> usize {
        0
    }

    fn answer(&self, value: Option<Count>) -> Answer {
        Answer::Count(value.unwrap_or_default())
    }
}

const NONE: u32 = u32::MAX;

/// The cheapest partial solution of a state.
#[derive(Clone, Copy)]
struct Partial {
    cost: u64,
    /// Its last link in [`Trails`].
    last: u32,
    /// An option taken in this stage. It gets a link only if it survives merging.
    pending: u32,
}

struct TrailLink {
    option: OptionId,
    before: u32,
}

/// The options of the cheapest partial solutions, as linked lists with common beginnings.
struct Trails {
    taken: Vec<OptionId>,
    links: Vec<TrailLink>,
}

impl Tally for Trails {
    type Value = Partial;

    #[inline]
    fn extend(value: &Partial, transition: Option<&Transition>, cutoff: Cutoff) -> Option<Partial> {
        let value = transition.map_or(*value, |transition| Partial {
            cost: value.cost.saturating_add(transition.cost),
            pending: transition.option.0,
            ..*value
        });
        (Cutoff::from(value.cost) < cutoff).then_some(value)
    }

    #[inline]
    fn merge(into: &mut Partial, value: Partial) {
        if value.cost < into.cost {
            *into = value;
        }
    }

    fn commit(&mut self, value: &mut Partial) -> usize {
        if value.pending != NONE {
            self.links.push(TrailLink { option: OptionId(value.pending), before: value.last });
            value.last = self.links.len() as u32 - 1;
            value.pending = NONE;
        }
        0
    }

    /// Allows for twice the links, since a vector is copied as it grows. With too many links it
    /// claims more than any budget, which ends the search.
    fn bytes(&self) -> usize {
        if self.links.len() < MOST_LINKS {
            2 * size_of_val(&self.links[..])
        } else {
            usize::MAX / 2
        }
    }

    fn answer(&self, value: Option<Partial>) -> Answer {
        Answer::Cheapest(value.map(|value| {
            let link = |place: u32| self.links.get(place as usize);
            let trail = std::iter::successors(link(value.last), |it| link(it.before));
            trail.map(|it| it.option).chain(self.taken.iter().copied()).collect()
        }))
    }
}

/// The effort of putting a value into the next layer, and of visiting a node of a trie.
const STORE_EFFORT: u64 = 12;
const NODE_EFFORT: u64 = 2;

struct LayeredSearch<T: Tally> {
    stages: Stages,
    tally: T,
    most_bytes: usize,
    /// The current stage, the states that it has yet to expand, and the next layer so far.
    stage: usize,
    layer: Vec<(PackedState, T::Value)>,
    next: HashMap<PackedState, T::Value, FixedState>,
    /// The bytes that an average value holds on the heap.
    heap_bytes: usize,
    /// The effort of the current stage, and a moving average of the earlier ones.
    stage_effort: u64,
    usual_effort: f64,
}

impl<T: Tally> LayeredSearch<T> {
    fn new(stages: Stages, tally: T, start: T::Value, most_bytes: usize) -> Self {
        Self {
            stages,
            tally,
            most_bytes,
            stage: 0,
            layer: vec![(0, start)],
            next: HashMap::default(),
            heap_bytes: 0,
            stage_effort: 0,
            usual_effort: 0.0,
        }
    }

    /// Adds the successors of one state to the next layer. Returns the effort.
    #[inline]
    fn expand(&mut self, state: PackedState, value: &T::Value, cutoff: Cutoff) -> u64 {
        let stage = self.stages.get(self.stage);
        let mut stores = 1;
        let mut store = |state: PackedState, transition: Option<&Transition>| {
            if let Some(state) = stage.close(state)
                && let Some(value) = T::extend(value, transition, cutoff)
            {
                stores += 1;
                match self.next.entry(state) {
                    Entry::Occupied(known) => T::merge(known.into_mut(), value),
                    Entry::Vacant(place) => _ = place.insert(value),
                }
            }
        };
        store(state, None);
        let nodes = self
            .stages
            .for_each_transition(stage, state, |state, transition| store(state, Some(transition)));
        NODE_EFFORT * nodes + (STORE_EFFORT + self.heap_bytes as u64 / 4) * stores
    }

    /// The peak memory. The next layer counts three times, because its hash map is copied as it
    /// grows and is then drained into a vector.
    fn bytes(&self) -> usize {
        let entry = size_of::<(PackedState, T::Value)>();
        let states = self.layer.len() + self.next.len();
        entry * (self.layer.capacity() + 3 * self.next.capacity())
            + self.heap_bytes * states
            + self.tally.bytes()
    }

    fn end_stage(&mut self) {
        self.layer.extend(self.next.drain());
        self.next.shrink_to(4 * self.layer.len());
        let heap: usize = self.layer.iter_mut().map(|(_, value)| self.tally.commit(value)).sum();
        self.heap_bytes = heap / self.layer.len().max(1);
        let effort = std::mem::take(&mut self.stage_effort) as f64;
        self.usual_effort += (effort - self.usual_effort) / AVERAGED_STAGES;
        self.stage += 1;
    }
}

impl<T: Tally> FrontierSearch for LayeredSearch<T> {
    fn advance(&mut self, effort: u64, cutoff: Cutoff) -> (u64, Option<Answer>) {
        let mut spent = 0;
        while spent < effort {
            if self.stage == self.stages.len() {
                return (spent, Some(self.tally.answer(self.layer.pop().map(|(_, value)| value))));
            }
            let step = match self.layer.pop() {
                Some((state, value)) => self.expand(state, &value, cutoff),
                None => {
                    self.end_stage();
                    50 + 4 * self.layer.len() as u64
                }
            };
            spent += step;
            self.stage_effort += step;
        }
        (spent, (self.bytes() > self.most_bytes).then_some(Answer::TooLarge))
    }

    fn effort_left(&self) -> f64 {
        self.usual_effort.max(self.stage_effort as f64) * (self.stages.len() - self.stage) as f64
    }
}
