//! The encoding of a residue as clauses, at-most-one groups and weighted sums (pseudo-Boolean
//! constraints).
//!
//! Each live option is a variable, and so is each colour of an item. An option implies its colours.
//! *Support clauses* give the converse: a colour implies one of the options that can give it. They
//! let propagation rule out a colour as soon as those options are gone.

use super::literal::Literal;
use crate::adjacency::Adjacency;
use crate::kernel::{OpenItem, View};

/// A primary item gets support clauses for a secondary one only if that has at most this many
/// colours for each of the primary item's options. That keeps the formula linear in size.
const COLOURS_AN_OPTION: usize = 4;

/// The constraints that are not clauses. Literals are stored as their numbers.
#[derive(Default)]
pub(super) struct Formula {
    pub variables: usize,
    /// At most one literal of each group is true.
    pub groups: Adjacency,
    /// The weights of a sum's true literals add up to at most its room. The heaviest come first.
    pub sums: Adjacency,
    pub rooms: Vec<i64>,
}

impl Formula {
    /// Encodes the residue, and returns its clauses separately.
    pub fn of(view: View<'_>) -> (Self, Adjacency) {
        let matrix = view.matrix;
        let items = view.matrix.item_count();
        let mut encoder = Encoder {
            view,
            formula: Self::default(),
            clauses: Adjacency::default(),
            users: Adjacency::default(),
            colours: Adjacency::default(),
        };
        for lists in [&mut encoder.formula.groups, &mut encoder.formula.sums, &mut encoder.clauses]
        {
            lists.clear();
        }
        let uses = (0..).zip(view.live).flat_map(|(number, live)| {
            let entries = matrix.weighted_entries(live.option);
            entries.map(move |(entry, weight)| {
                (entry.key(items) as u32, Literal::of(number).0, weight)
            })
        });
        encoder.users.rebuild_weighted(items + matrix.tints.len(), uses);
        let tints = (0..).zip(&matrix.tints).map(|(tint, (item, _))| (item.0, tint));
        encoder.colours.rebuild(items, tints);
        encoder.formula.variables = view.live.len() + matrix.tints.len();

        let mut is_tied = vec![false; items];
        for &open in view.open {
            encoder.write_bounds(open);
            encoder.write_supports(open, &mut is_tied);
        }
        for item in matrix.items().filter(|&item| !matrix.is_primary(item)) {
            encoder.write_secondary(item.0, is_tied[item.index()]);
        }
        (encoder.formula, encoder.clauses)
    }
}

struct Encoder<'v> {
    view: View<'v>,
    formula: Formula,
    clauses: Adjacency,
    /// The literals of the options that have each kind of entry, by its key.
    users: Adjacency,
    /// The tints of each item.
    colours: Adjacency,
}

impl Encoder<'_> {
    fn colour(&self, tint: u32) -> Literal {
        Literal::of(self.view.live.len() as u32 + tint)
    }

    /// The literals that exclude each other on a secondary item: its colours and its uncoloured
    /// uses.
    fn alternatives(&self, item: u32) -> Vec<u32> {
        let colours = self.colours.of(item).iter().map(|&tint| self.colour(tint).0);
        colours.chain(self.users.of(item).iter().copied()).collect()
    }

    /// Encodes the bounds of a primary item.
    fn write_bounds(&mut self, OpenItem { item, options: supply, need, room }: OpenItem) {
        let Formula { groups, sums, rooms, .. } = &mut self.formula;
        let users = self.users.of(item.0);
        let mut terms: Vec<_> = self.users.edges(item.0).collect();
        terms.sort_by_key(|&(_, weight)| std::cmp::Reverse(weight));
        if room == 1 {
            groups.push(users.iter().copied());
        } else if room < supply {
            sums.push_weighted(terms.iter().copied());
            rooms.push(room.into());
        }
        if need == 1 {
            self.clauses.push(users.iter().copied());
        } else if need > 1 {
            // A lower bound on what is taken is an upper bound on what is not.
            sums.push_weighted(terms.iter().map(|&(it, weight)| ((!Literal(it)).0, weight)));
            rooms.push(i64::from(supply) - i64::from(need));
        }
    }

    /// Writes support clauses. If this item needs an option, and all its options use some secondary
    /// item, then each colour of that item implies one of these options. Such an item is marked as
    /// *tied*.
    fn write_supports(&mut self, open: OpenItem, is_tied: &mut [bool]) {
        let matrix = self.view.matrix;
        let users = self.users.of(open.item.0);
        let entries =
            |user: u32| matrix.entries_of(self.view.live[Literal(user).variable()].option);
        let Some(&first) = users.first().filter(|_| open.need > 0 && !matrix.tints.is_empty())
        else {
            return;
        };
        let is_coloured = |item: &u32| {
            (1..=COLOURS_AN_OPTION * users.len()).contains(&self.colours.of(*item).len())
        };
        let mut neighbours: Vec<_> =
            entries(first).iter().map(|&it| matrix.resolve(it).0.0).filter(is_coloured).collect();
        neighbours.sort_unstable();
        let mut uses = Vec::new();
        for &user in users.iter().take_while(|_| !neighbours.is_empty()) {
            let own = entries(user).iter().map(|&it| (matrix.resolve(it).0.0, it.tint(), user));
            uses.extend(own.filter(|it| neighbours.binary_search(&it.0).is_ok()));
        }
        uses.sort_unstable();
        for uses in
            uses.chunk_by(|one, other| one.0 == other.0).filter(|it| it.len() == users.len())
        {
            is_tied[uses[0].0 as usize] = true;
            for &tint in self.colours.of(uses[0].0) {
                let from = uses.partition_point(|it| it.1 < Some(tint as usize));
                let own = uses[from..].iter().take_while(|it| it.1 == Some(tint as usize));
                let lacks = !self.colour(tint);
                self.clauses.push([lacks.0].into_iter().chain(own.map(|it| it.2)));
            }
        }
    }

    /// Encodes a secondary item. A tied one is sure to be used, and has its support clauses
    /// already.
    fn write_secondary(&mut self, item: u32, is_tied: bool) {
        let alternatives = self.alternatives(item);
        self.formula.groups.push(alternatives.iter().copied());
        if is_tied {
            self.clauses.push(alternatives.into_iter());
        }
        for &tint in self.colours.of(item) {
            let colour = self.colour(tint);
            let users = self.users.of(self.view.matrix.item_count() as u32 + tint);
            for &user in users {
                self.clauses.push([(!Literal(user)).0, colour.0].into_iter());
            }
            if !is_tied {
                self.clauses.push([(!colour).0].into_iter().chain(users.iter().copied()));
            }
        }
    }
}
