//! A residue as a sequence of stages, each of which takes at most one of its options.
//!
//! An item is on the frontier from the first stage that has it to the last. During that time it has
//! a field of bits in the state. Later items reuse those bits.

use super::transition::{PackedState, Transition};
use super::trie::Tries;
use crate::kernel::{OpenItem, View};
use crate::problem::{Entry, ItemId, OptionId};
use hashbrown::HashMap;
use std::ops::Range;

/// Compares all counters with their thresholds in one addition. With the bias added, each counter
/// that has reached its threshold carries into the spare top bit of its field.
#[derive(Clone, Copy, Default)]
struct Thresholds {
    bias: PackedState,
    carries: PackedState,
}

impl Thresholds {
    fn set(&mut self, field: Field, threshold: u32) {
        let carry = 1 << (field.width - 1);
        self.bias |= (carry - PackedState::from(threshold)) << field.shift;
        self.carries |= carry << field.shift;
    }

    /// The carry bits of the counters that have reached their thresholds.
    #[inline]
    fn reached(self, state: PackedState) -> PackedState {
        (state + self.bias) & self.carries
    }
}

#[derive(Clone, Default)]
pub(super) struct DecisionStage {
    /// The nodes of the trie of its transitions.
    trie: Range<u32>,
    /// One more than the room of each counter that it adds to.
    overflows: Thresholds,
    /// For the items that leave the frontier after this stage: their fields, the bits that must be
    /// set, and the least values of their counters.
    leaving: PackedState,
    needed: PackedState,
    needs: Thresholds,
}

impl DecisionStage {
    /// Clears the fields of the items that leave the frontier. `None` if one of them is short.
    #[inline]
    pub fn close(&self, state: PackedState) -> Option<PackedState> {
        let is_met =
            state & self.needed == self.needed && self.needs.reached(state) == self.needs.carries;
        is_met.then_some(state & !self.leaving)
    }
}

/// How an item's state is encoded in its field.
#[derive(Clone, Copy)]
enum Encoding {
    /// The item has no rule left that could be broken.
    Free,
    /// One bit, for an item that takes at most one option.
    Once { is_needed: bool },
    /// One bit, for an item that needs one option and has room for all.
    AtLeastOnce,
    /// The sum so far, with a spare bit for [`Thresholds`].
    Counter { need: u32, room: u32 },
    /// One of so many colours, as its number beside that number's complement. Any two colours then
    /// each have a bit that the other lacks, so one AND finds a clash.
    Colours(u32),
}

impl Encoding {
    fn of_primary(OpenItem { need, room, options, .. }: OpenItem) -> Self {
        match (need, room.min(options)) {
            (0, room) if room == options => Self::Free,
            (_, 1) => Self::Once { is_needed: need == 1 },
            (1, room) if room == options => Self::AtLeastOnce,
            (need, room) => Self::Counter { need, room },
        }
    }

    fn width(self) -> u32 {
        match self {
            Self::Free => 0,
            Self::Once { .. } | Self::AtLeastOnce => 1,
            Self::Counter { room, .. } => room.ilog2() + 2,
            Self::Colours(colours) => 2 * ((colours.max(2) - 1).ilog2() + 1),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Field {
    shift: u32,
    width: u32,
}

impl Field {
    fn bits(self) -> PackedState {
        PackedState::MAX.checked_shr(PackedState::BITS - self.width).unwrap_or(0) << self.shift
    }
}

#[derive(Clone, Copy)]
struct FrontierItem {
    encoding: Encoding,
    field: Option<Field>,
    last_stage: usize,
}

/// Gives out the fields of the state while the stages are made.
struct FieldAllocator {
    items: Vec<FrontierItem>,
    /// The number of each colour among those of its item.
    colours: HashMap<Entry, u32>,
    in_use: PackedState,
}

impl FieldAllocator {
    fn new(view: View<'_>, groups: &[&[OptionId]]) -> Self {
        let unseen = FrontierItem {
            encoding: Encoding::Once { is_needed: false },
            field: None,
            last_stage: 0,
        };
        let mut items = vec![unseen; view.matrix.item_count()];
        let mut colours = HashMap::new();
        view.open
            .iter()
            .for_each(|&open| items[open.item.index()].encoding = Encoding::of_primary(open));
        for (stage, options) in groups.iter().enumerate() {
            for &entry in options.iter().flat_map(|&option| view.matrix.entries_of(option)) {
                let member = &mut items[view.matrix.resolve(entry).0.index()];
                member.last_stage = stage;
                if entry.tint().is_some() {
                    colours.entry(entry).or_insert_with(|| {
                        let number =
                            if let Encoding::Colours(count) = member.encoding { count } else { 0 };
                        member.encoding = Encoding::Colours(number + 1);
                        number
                    });
                }
            }
        }
        Self { items, colours, in_use: 0 }
    }

    /// The item's field, which is allocated at its first use. `None` if the state has no room for
    /// it.
    fn of(&mut self, item: ItemId) -> Option<Field> {
        let member = &mut self.items[item.index()];
        if member.field.is_none() {
            let width = member.encoding.width();
            let mut places =
                (0..PackedState::BITS - width.max(1) + 1).map(|shift| Field { shift, width });
            let field = places.find(|field| field.bits() & self.in_use == 0)?;
            member.field = Some(field);
            self.in_use |= field.bits();
        }
        member.field
    }

    fn write_transition(
        &mut self,
        view: View<'_>,
        option: OptionId,
        stage: &mut DecisionStage,
    ) -> Option<Transition> {
        let mut transition =
            Transition { forbids: 0, sets: 0, adds: 0, option, cost: view.matrix.cost(option) };
        for (entry, weight) in view.matrix.weighted_entries(option) {
            let item = view.matrix.resolve(entry).0;
            let field = self.of(item)?;
            let all = field.bits();
            let half = field.width / 2;
            let encoding = self.items[item.index()].encoding;
            let (forbids, sets) = match (encoding, self.colours.get(&entry)) {
                (Encoding::Colours(_), Some(&number)) => {
                    let complement = !number & ((1 << half) - 1);
                    let own = (PackedState::from(complement) << half | PackedState::from(number))
                        << field.shift;
                    (all & !own, own)
                }
                (Encoding::Free | Encoding::AtLeastOnce, _) => (0, all),
                (Encoding::Once { .. } | Encoding::Colours(_), _) => (all, all),
                (Encoding::Counter { room, .. }, _) => {
                    transition.adds |= PackedState::from(weight) << field.shift;
                    stage.overflows.set(field, room + 1);
                    (0, 0)
                }
            };
            transition.forbids |= forbids;
            transition.sets |= sets;
        }
        Some(transition)
    }

    fn leave_frontier(&mut self, item: ItemId, stage: &mut DecisionStage) {
        let FrontierItem { encoding, field, .. } = &mut self.items[item.index()];
        let Some(field) = field.take() else { return };
        stage.leaving |= field.bits();
        self.in_use &= !field.bits();
        match *encoding {
            Encoding::Once { is_needed: true } | Encoding::AtLeastOnce => {
                stage.needed |= field.bits()
            }
            Encoding::Counter { need, .. } => stage.needs.set(field, need),
            _ => {}
        }
    }
}

pub(super) struct Stages {
    stages: Vec<DecisionStage>,
    tries: Tries,
}

impl Stages {
    /// Each option belongs to its item of least rank. If that item takes at most one option, its
    /// options make one stage. Any other option is a stage by itself. `None` if the frontier does
    /// not fit in a state.
    pub fn new(view: View<'_>, rank: &[u32]) -> Option<Self> {
        let first_item =
            |option| view.matrix.items_of(option).min_by_key(|item| rank[item.index()]);
        let mut options: Vec<_> = view.live.iter().map(|live| live.option).collect();
        options.sort_by_cached_key(|&option| first_item(option).map(|item| rank[item.index()]));
        let mut takes_one = vec![false; view.matrix.item_count()];
        view.open.iter().for_each(|open| takes_one[open.item.index()] = open.room == 1);
        let groups = options.chunk_by(|&one, &other| {
            first_item(one)
                .is_some_and(|item| takes_one[item.index()] && first_item(other) == Some(item))
        });
        let groups: Vec<_> = groups.collect();

        let mut fields = FieldAllocator::new(view, &groups);
        let mut tries = Tries::default();
        let mut stages = Vec::new();
        for (number, &options) in groups.iter().enumerate() {
            let mut stage = DecisionStage::default();
            let transitions =
                options.iter().map(|&option| fields.write_transition(view, option, &mut stage));
            stage.trie = tries.add(transitions.collect::<Option<_>>()?);
            for item in options.iter().flat_map(|&option| view.matrix.items_of(option)) {
                if fields.items[item.index()].last_stage == number {
                    fields.leave_frontier(item, &mut stage);
                }
            }
            stages.push(stage);
        }
        Some(Self { stages, tries })
    }

    pub fn len(&self) -> usize {
        self.stages.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.stages[..]) + self.tries.bytes()
    }

    #[inline]
    pub fn get(&self, stage: usize) -> &DecisionStage {
        &self.stages[stage]
    }

    /// Calls `each` with every transition that the state allows, and the state that it leads to.
    /// Returns the number of trie nodes visited.
    #[inline]
    pub fn for_each_transition(
        &self,
        stage: &DecisionStage,
        state: PackedState,
        mut each: impl FnMut(PackedState, &Transition),
    ) -> u64 {
        self.tries.for_each_allowed(stage.trie.clone(), state, |transition| {
            let next = (state | transition.sets) + transition.adds;
            if stage.overflows.reached(next) == 0 {
                each(next, transition);
            }
        })
    }
}
