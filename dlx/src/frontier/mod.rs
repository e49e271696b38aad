//! A sweep by a table: the options are decided in one order, and partial solutions are merged when
//! they leave the items in play in the same state.
//!
//! It needs no kernel and no keys, and keeps only one layer of states at a time.

mod stages;
mod trie;

use crate::count::Count;
use crate::cutoff::Cutoff;
use crate::kernel::View;
use crate::problem::OptionId;
use foldhash::fast::FixedState;
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use stages::{Move, Stages, State};

#[derive(Clone, Copy)]
pub(crate) enum Wanted {
    Count,
    Cheapest,
}

pub(crate) enum Answer {
    Count(Count),
    /// None if no solution is below the cutoff.
    Cheapest(Option<Vec<OptionId>>),
    /// The table has outgrown its memory.
    TooLarge,
}

pub(crate) trait Frontier: Send {
    /// Works for about this effort. Returns the effort, and the answer once there is one.
    fn advance(&mut self, effort: u64, cutoff: Cutoff) -> (u64, Option<Answer>);

    /// The effort that is left, if later stages are like the latest.
    fn effort_left(&self) -> f64;
}

/// A sweep of the residue by rising `rank` of its items, unless too many are in play at once or
/// some have tariffs.
pub(crate) fn new(
    view: View<'_>,
    rank: &[u32],
    wanted: Wanted,
    bytes: usize,
) -> Option<Box<dyn Frontier>> {
    let stages = view.matrix.tariffs.is_empty().then(|| Stages::new(view, rank))??;
    let bytes = bytes.checked_sub(stages.bytes())?;
    Some(match wanted {
        Wanted::Count => Box::new(Table::new(stages, Counter, 1.into(), bytes)),
        Wanted::Cheapest => {
            let start =
                Partial { cost: view.matrix.total_cost(view.taken), last: NONE, pending: NONE };
            let trails = Trails { taken: view.taken.to_vec(), links: Vec::new() };
            Box::new(Table::new(stages, trails, start, bytes))
        }
    })
}

/// What the table keeps of the partial solutions that share a state.
trait Tally: Send {
    type Value: Send;

    /// The value after the move, or after none. `None` if it is not wanted.
    fn extend(value: &Self::Value, with: Option<&Move>, cutoff: Cutoff) -> Option<Self::Value>;

    fn merge(into: &mut Self::Value, value: Self::Value);

    /// Is told of each value of a layer that is complete. Returns the bytes that it keeps outside
    /// the table.
    fn commit(&mut self, value: &mut Self::Value) -> usize;

    /// The bytes that outlast a layer.
    fn bytes(&self) -> usize;

    fn answer(&self, value: Option<Self::Value>) -> Answer;
}

struct Counter;

impl Tally for Counter {
    type Value = Count;

    #[inline]
    fn extend(value: &Count, _: Option<&Move>, _: Cutoff) -> Option<Count> {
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
    /// Its last link among the trails, and an option that has no link yet.
    last: u32,
    pending: u32,
}

struct Link {
    option: OptionId,
    before: u32,
}

/// The options of all partial solutions, which share their beginnings.
struct Trails {
    taken: Vec<OptionId>,
    links: Vec<Link>,
}

impl Tally for Trails {
    type Value = Partial;

    #[inline]
    fn extend(value: &Partial, with: Option<&Move>, cutoff: Cutoff) -> Option<Partial> {
        let value = with.map_or(*value, |with| Partial {
            cost: value.cost.saturating_add(with.cost),
            pending: with.option.0,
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
            self.links.push(Link { option: OptionId(value.pending), before: value.last });
            value.last = self.links.len() as u32 - 1;
            value.pending = NONE;
        }
        0
    }

    /// A vector may be copied as it grows, and links are numbered in 32 bits.
    fn bytes(&self) -> usize {
        if self.links.len() < 1 << 31 { 2 * size_of_val(&self.links[..]) } else { usize::MAX / 2 }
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

struct Table<T: Tally> {
    stages: Stages,
    tally: T,
    most_bytes: usize,
    /// The stage in hand, the states that it has yet to take, and those that it has led to.
    stage: usize,
    layer: Vec<(State, T::Value)>,
    next: HashMap<State, T::Value, FixedState>,
    /// The bytes that an average value keeps outside the table.
    heap_bytes: usize,
    /// The effort of the stage in hand, and a moving average of those before it.
    stage_effort: u64,
    usual_effort: f64,
}

impl<T: Tally> Table<T> {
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

    /// Leads one state through the stage. Returns the effort.
    #[inline]
    fn expand(&mut self, state: State, value: &T::Value, cutoff: Cutoff) -> u64 {
        let stage = self.stages.get(self.stage);
        let mut stores = 1;
        let mut store = |state: State, with: Option<&Move>| {
            if let Some(state) = stage.close(state)
                && let Some(value) = T::extend(value, with, cutoff)
            {
                stores += 1;
                match self.next.entry(state) {
                    Entry::Occupied(known) => T::merge(known.into_mut(), value),
                    Entry::Vacant(place) => _ = place.insert(value),
                }
            }
        };
        store(state, None);
        let nodes = self.stages.for_each_move(stage, state, |state, with| store(state, Some(with)));
        NODE_EFFORT * nodes + (STORE_EFFORT + self.heap_bytes as u64 / 4) * stores
    }

    /// The table of the next layer may be copied as it grows, and is then copied to a vector.
    fn bytes(&self) -> usize {
        let entry = size_of::<(State, T::Value)>();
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
        self.usual_effort +=
            (std::mem::take(&mut self.stage_effort) as f64 - self.usual_effort) / 8.0;
        self.stage += 1;
    }
}

impl<T: Tally> Frontier for Table<T> {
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
