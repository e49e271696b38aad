//! A residue as a row of stages, each of which takes one of some options, or none.
//!
//! An item is *in play* from the first stage that has it to the last. Meanwhile it has a field of bits
//! in the state, which later items use again.

use super::trie::Tries;
use crate::kernel::{OpenItem, View};
use crate::problem::{Entry, ItemId, OptionId};
use hashbrown::HashMap;
use std::ops::Range;

pub(super) type State = u128;

/// What taking an option does to a state.
#[derive(Clone, Copy)]
pub(super) struct Move {
    /// Bits that must be clear, bits that it sets, and what it adds to the counters.
    pub forbids: State,
    sets: State,
    adds: State,
    pub option: OptionId,
    pub cost: u64,
}

/// A test of all counters at once. With the bias added, each that has reached its mark carries into
/// the bit above it.
#[derive(Clone, Copy, Default)]
struct Marks {
    bias: State,
    carries: State,
}

impl Marks {
    fn set(&mut self, field: Field, mark: u32) {
        let carry = 1 << (field.width - 1);
        self.bias |= (carry - State::from(mark)) << field.shift;
        self.carries |= carry << field.shift;
    }

    #[inline]
    fn reached(self, state: State) -> State {
        (state + self.bias) & self.carries
    }
}

#[derive(Clone, Default)]
pub(super) struct Stage {
    /// Its nodes among the tries.
    trie: Range<u32>,
    /// One more than the room of each counter that it adds to.
    overflows: Marks,
    /// The items that leave play: their fields, the bits that must be set, and the counters' needs.
    leaving: State,
    needed: State,
    needs: Marks,
}

impl Stage {
    /// The state without the items that leave play, if they have what they need.
    #[inline]
    pub fn close(&self, state: State) -> Option<State> {
        let is_met =
            state & self.needed == self.needed && self.needs.reached(state) == self.needs.carries;
        is_met.then_some(state & !self.leaving)
    }
}

/// How a field tells what has become of its item.
#[derive(Clone, Copy)]
enum Code {
    /// The item has no rule left that could be broken.
    Free,
    /// One bit, for an item that takes at most one option.
    Once {
        is_needed: bool,
    },
    /// One bit, for an item that needs one option and has room for all.
    AtLeastOnce,
    Counter {
        need: u32,
        room: u32,
    },
    /// A colour's number beside its complement, so that each other colour has a bit that it lacks.
    Colours(u32),
}

impl Code {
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
    fn bits(self) -> State {
        State::MAX.checked_shr(State::BITS - self.width).unwrap_or(0) << self.shift
    }
}

#[derive(Clone, Copy)]
struct Player {
    code: Code,
    field: Option<Field>,
    last_stage: usize,
}

/// The items, as the stages are written.
struct Fields {
    players: Vec<Player>,
    /// The number of each colour among those of its item.
    colours: HashMap<Entry, u32>,
    in_use: State,
}

impl Fields {
    fn new(view: View<'_>, groups: &[&[OptionId]]) -> Self {
        let unseen = Player { code: Code::Once { is_needed: false }, field: None, last_stage: 0 };
        let mut players = vec![unseen; view.matrix.item_count()];
        let mut colours = HashMap::new();
        view.open.iter().for_each(|&open| players[open.item.index()].code = Code::of_primary(open));
        for (stage, options) in groups.iter().enumerate() {
            for &entry in options.iter().flat_map(|&option| view.matrix.entries_of(option)) {
                let player = &mut players[view.matrix.resolve(entry).0.index()];
                player.last_stage = stage;
                if entry.tint().is_some() {
                    colours.entry(entry).or_insert_with(|| {
                        let number = if let Code::Colours(count) = player.code { count } else { 0 };
                        player.code = Code::Colours(number + 1);
                        number
                    });
                }
            }
        }
        Self { players, colours, in_use: 0 }
    }

    /// The item's field, which it gets now if it has none. `None` if no bits are free.
    fn of(&mut self, item: ItemId) -> Option<Field> {
        let player = &mut self.players[item.index()];
        if player.field.is_none() {
            let width = player.code.width();
            let mut places =
                (0..State::BITS - width.max(1) + 1).map(|shift| Field { shift, width });
            let field = places.find(|field| field.bits() & self.in_use == 0)?;
            player.field = Some(field);
            self.in_use |= field.bits();
        }
        player.field
    }

    fn write_move(&mut self, view: View<'_>, option: OptionId, stage: &mut Stage) -> Option<Move> {
        let mut with =
            Move { forbids: 0, sets: 0, adds: 0, option, cost: view.matrix.cost(option) };
        for (entry, weight) in view.matrix.weighted_entries(option) {
            let item = view.matrix.resolve(entry).0;
            let field = self.of(item)?;
            let all = field.bits();
            let half = field.width / 2;
            let (forbids, sets) = match (self.players[item.index()].code, self.colours.get(&entry))
            {
                (Code::Colours(_), Some(&number)) => {
                    let complement = !number & ((1 << half) - 1);
                    let own =
                        (State::from(complement) << half | State::from(number)) << field.shift;
                    (all & !own, own)
                }
                (Code::Free | Code::AtLeastOnce, _) => (0, all),
                (Code::Once { .. } | Code::Colours(_), _) => (all, all),
                (Code::Counter { room, .. }, _) => {
                    with.adds |= State::from(weight) << field.shift;
                    stage.overflows.set(field, room + 1);
                    (0, 0)
                }
            };
            with.forbids |= forbids;
            with.sets |= sets;
        }
        Some(with)
    }

    fn leave_play(&mut self, item: ItemId, stage: &mut Stage) {
        let Player { code, field, .. } = &mut self.players[item.index()];
        let Some(field) = field.take() else { return };
        stage.leaving |= field.bits();
        self.in_use &= !field.bits();
        match *code {
            Code::Once { is_needed: true } | Code::AtLeastOnce => stage.needed |= field.bits(),
            Code::Counter { need, .. } => stage.needs.set(field, need),
            _ => {}
        }
    }
}

pub(super) struct Stages {
    stages: Vec<Stage>,
    tries: Tries,
}

impl Stages {
    /// Each option belongs to its first item. Those of an item that takes at most one share a stage,
    /// and any others have a stage each.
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

        let mut fields = Fields::new(view, &groups);
        let mut tries = Tries::default();
        let mut stages = Vec::new();
        for (number, &options) in groups.iter().enumerate() {
            let mut stage = Stage::default();
            let moves = options.iter().map(|&option| fields.write_move(view, option, &mut stage));
            stage.trie = tries.add(moves.collect::<Option<_>>()?);
            for item in options.iter().flat_map(|&option| view.matrix.items_of(option)) {
                if fields.players[item.index()].last_stage == number {
                    fields.leave_play(item, &mut stage);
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
    pub fn get(&self, stage: usize) -> &Stage {
        &self.stages[stage]
    }

    /// Gives `each` the moves that the state allows, with the states that they lead to. Returns the
    /// number of the trie's nodes that it has visited.
    #[inline]
    pub fn for_each_move(
        &self,
        stage: &Stage,
        state: State,
        mut each: impl FnMut(State, &Move),
    ) -> u64 {
        self.tries.for_each_allowed(stage.trie.clone(), state, |with| {
            let next = (state | with.sets) + with.adds;
            if stage.overflows.reached(next) == 0 {
                each(next, with);
            }
        })
    }
}
