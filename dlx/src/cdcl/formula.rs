//! A residue as rules about literals. Each live option is a variable, and so is each colour of an item.

use super::literal::Literal;
use crate::adjacency::Adjacency;
use crate::kernel::{OpenItem, View};

/// An item tells the colours of a neighbour apart only if they are at most this many for each of its options.
const COLOURS_AN_OPTION: usize = 4;

/// The rules that are not clauses. Literals are written as their numbers.
#[derive(Default)]
pub(super) struct Formula {
    pub variables: usize,
    /// At most one literal of each group is true.
    pub groups: Adjacency,
    /// The weights of a sum's true literals add up to no more than its room. The heaviest are first.
    pub sums: Adjacency,
    pub rooms: Vec<i64>,
}

impl Formula {
    /// Also returns the clauses, each of which has a true literal.
    pub fn of(view: View<'_>) -> (Self, Adjacency) {
        let matrix = view.matrix;
        let items = view.matrix.item_count();
        let mut writer = Writer {
            view,
            formula: Self::default(),
            clauses: Adjacency::default(),
            users: Adjacency::default(),
            colours: Adjacency::default(),
        };
        for lists in [&mut writer.formula.groups, &mut writer.formula.sums, &mut writer.clauses] {
            lists.clear();
        }
        let uses = (0..).zip(view.live).flat_map(|(number, live)| {
            let entries = matrix.weighted_entries(live.option);
            entries.map(move |(entry, weight)| {
                (entry.key(items) as u32, Literal::of(number).0, weight)
            })
        });
        writer.users.rebuild_weighted(items + matrix.tints.len(), uses);
        let tints = (0..).zip(&matrix.tints).map(|(tint, (item, _))| (item.0, tint));
        writer.colours.rebuild(items, tints);
        writer.formula.variables = view.live.len() + matrix.tints.len();

        let mut is_tied = vec![false; items];
        for &open in view.open {
            writer.write_bounds(open);
            writer.write_neighbours(open, &mut is_tied);
        }
        for item in matrix.items().filter(|&item| !matrix.is_primary(item)) {
            writer.write_secondary(item.0, is_tied[item.index()]);
        }
        (writer.formula, writer.clauses)
    }
}

struct Writer<'v> {
    view: View<'v>,
    formula: Formula,
    clauses: Adjacency,
    /// The literals of the options that have each kind of entry, by its key.
    users: Adjacency,
    /// The tints of each item.
    colours: Adjacency,
}

impl Writer<'_> {
    fn colour(&self, tint: u32) -> Literal {
        Literal::of(self.view.live.len() as u32 + tint)
    }

    /// The literals that each say what has become of a secondary item.
    fn fates(&self, item: u32) -> Vec<u32> {
        let colours = self.colours.of(item).iter().map(|&tint| self.colour(tint).0);
        colours.chain(self.users.of(item).iter().copied()).collect()
    }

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

    /// If all the options of a needy item use a secondary one, each of its colours needs one of them.
    fn write_neighbours(&mut self, open: OpenItem, is_tied: &mut [bool]) {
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

    /// A *tied* item is sure to be used, and has been told which options its colours need.
    fn write_secondary(&mut self, item: u32, is_tied: bool) {
        let fates = self.fates(item);
        self.formula.groups.push(fates.iter().copied());
        if is_tied {
            self.clauses.push(fates.into_iter());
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
