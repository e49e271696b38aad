//! A residue as variables and sums.
//!
//! A *variable* is an option that moves decide. Others follow from those: a stand-in is taken when its
//! other option is not, and [`Fillers`] make up a sum. The variables of an item that takes exactly one
//! may be a *group*. A move then swaps one of them for another, and never breaks that item's rule.

use super::row::{Fillers, Price, Rule};
use crate::adjacency::Adjacency;
use crate::kernel::View;
use crate::problem::{ItemId, Matrix, OptionId};

pub(super) const NONE: u32 = u32::MAX;

pub(crate) struct Model {
    /// By variable: its option, and its cost less that of its stand-ins.
    pub(super) options: Vec<OptionId>,
    pub(super) costs: Vec<i128>,
    /// Its rows, rising, and those of them that others of its group have too.
    pub(super) rows_of: Adjacency,
    pub(super) shared_rows: Adjacency,
    pub(super) group_of: Vec<u32>,
    pub(super) groups: Adjacency,
    /// Whether some variable is *loose*: of no group. And for each, whether it is loose and may lower the cost.
    pub(super) has_loose: bool,
    pub(super) may_gain: Vec<bool>,
    /// Whether it is loose and has no item that takes exactly one, as one that only records a choice.
    pub(super) follows: Vec<bool>,
    /// By row.
    pub(super) rules: Vec<Rule>,
    pub(super) prices: Vec<Option<Box<Price>>>,
    /// The mean weight of its variables, if any is more than 1, and else 0.
    pub(super) mean_weights: Vec<f32>,
    pub(super) members: Adjacency,
    /// By option.
    variable_of: Vec<u32>,
    /// The options of every solution, and each stand-in after its other option.
    taken: Vec<OptionId>,
    stand_ins: Vec<[OptionId; 2]>,
}

/// The live options of each item that has a rule which could be broken, while the model is made.
struct Draft<'d> {
    matrix: &'d Matrix,
    /// By item.
    bounds: Vec<(u32, u32)>,
    columns: Adjacency,
    /// Whether it has colours, weights or a tariff.
    is_special: Vec<bool>,
    binds: Vec<bool>,
    /// By option.
    costs: Vec<i128>,
    is_variable: Vec<bool>,
}

impl<'d> Draft<'d> {
    fn new(view: View<'d>, has_costs: bool) -> Self {
        let matrix = view.matrix;
        let live = view.live.iter().map(|live| live.option);
        let mut bounds = vec![(0, 1); matrix.item_count()];
        view.open.iter().for_each(|open| bounds[open.item.index()] = (open.need, open.room));
        let mut columns = Adjacency::default();
        let uses = live.clone().flat_map(|it| matrix.items_of(it).map(move |item| (item.0, it.0)));
        columns.rebuild(matrix.item_count(), uses);
        let mut is_special = vec![false; matrix.item_count()];
        matrix.tints.iter().for_each(|(item, _)| is_special[item.index()] = true);
        let mut binds: Vec<_> = columns.lists().map(|all| all.len() > 1).collect();
        for open in view.open {
            let has_tariff = matrix.find_tariff(open.item).is_some();
            binds[open.item.index()] = open.need > 0 || open.options > open.room || has_tariff;
            is_special[open.item.index()] =
                has_tariff || open.options as usize > columns.of(open.item.0).len();
        }
        let mut is_variable = vec![false; matrix.option_count()];
        live.for_each(|option| is_variable[option.index()] = true);
        let costs = matrix.options().map(|it| if has_costs { matrix.cost(it).into() } else { 0 });
        Self { matrix, binds, bounds, columns, is_special, costs: costs.collect(), is_variable }
    }

    fn binding_items(&self, option: OptionId) -> impl Iterator<Item = ItemId> {
        self.matrix.items_of(option).filter(|item| self.binds[item.index()])
    }

    fn is_lone(&self, option: OptionId) -> bool {
        self.binding_items(option).nth(1).is_none()
    }

    fn take_out_stand_ins(&mut self) -> Vec<[OptionId; 2]> {
        let mut stand_ins = Vec::new();
        for item in self.matrix.items() {
            let (&[one, other], (1, 1)) = (self.columns.of(item.0), self.bounds[item.index()])
            else {
                continue;
            };
            let pairs = [[one, other], [other, one]].map(|pair| pair.map(OptionId));
            // An option with stand-ins of its own must stay, since they are worked out from it.
            let is_plain = |option: OptionId| self.matrix.span(option).len() == 1;
            if let Some([other, stand_in]) = pairs.into_iter().find(|pair| is_plain(pair[1])) {
                self.costs[other.index()] -= self.costs[stand_in.index()];
                self.is_variable[stand_in.index()] = false;
                self.binds[item.index()] = false;
                stand_ins.push([other, stand_in]);
            }
        }
        stand_ins
    }

    /// What the item's sum costs, by its tariff or by its fillers, which are then no variables.
    fn take_price(&mut self, item: ItemId) -> Option<Box<Price>> {
        let options = self.columns.of(item.0).iter().map(|&option| OptionId(option));
        let lone = options.filter(|&option| self.is_lone(option) && !self.is_special[item.index()]);
        let lone: Vec<_> = lone.map(|option| (option, self.costs[option.index()])).collect();
        lone.iter().for_each(|(option, _)| self.is_variable[option.index()] = false);
        let (need, room) = self.bounds[item.index()];
        let tariff =
            self.matrix.tariff(item, room).map(|(&tariff, sum)| Price::Tariff(tariff, sum));
        tariff
            .or_else(|| (!lone.is_empty()).then(|| Price::Fillers(Fillers::new(need, room, lone))))
            .map(Box::new)
    }

    /// Items that take exactly one option and share none, the smallest first.
    fn groups(&self, has_price: impl Fn(ItemId) -> bool) -> Vec<ItemId> {
        let is_exact =
            |item: &ItemId| self.binds[item.index()] && self.bounds[item.index()] == (1, 1);
        let mut items: Vec<_> =
            self.matrix.items().filter(is_exact).filter(|&it| !has_price(it)).collect();
        items.sort_by_key(|item| self.columns.of(item.0).len());
        let mut is_grouped = vec![false; self.matrix.option_count()];
        items.retain(|item| {
            let options = self.columns.of(item.0);
            let is_free = options.iter().all(|&option| !is_grouped[option as usize]);
            options
                .iter()
                .filter(|_| is_free)
                .for_each(|&option| is_grouped[option as usize] = true);
            is_free
        });
        items
    }
}

impl Model {
    /// The effort of making one, for each entry.
    pub const PASSES: u64 = 25;

    /// Without `has_costs`, all options are free.
    pub fn new(view: View<'_>, has_costs: bool) -> Self {
        let matrix = view.matrix;
        let mut draft = Draft::new(view, has_costs);
        let stand_ins = draft.take_out_stand_ins();
        let prices =
            matrix.items().map(|item| draft.binds[item.index()].then(|| draft.take_price(item))?);
        let mut duals_of_items: Vec<_> = prices.collect();
        let group_items = draft.groups(|item| duals_of_items[item.index()].is_some());
        let options: Vec<_> =
            matrix.options().filter(|option| draft.is_variable[option.index()]).collect();
        let mut variable_of = vec![NONE; matrix.option_count()];
        (0..).zip(&options).for_each(|(variable, option)| variable_of[option.index()] = variable);

        let mut groups = Adjacency::default();
        let mut group_of = vec![NONE; options.len()];
        groups.clear();
        for (group, item) in (0..).zip(group_items) {
            groups
                .push(draft.columns.of(item.0).iter().map(|&option| variable_of[option as usize]));
            groups.of(group).iter().for_each(|&variable| group_of[variable as usize] = group);
            draft.binds[item.index()] = false;
        }

        let mut tints = Adjacency::default();
        tints.rebuild(
            matrix.item_count(),
            (0..).zip(&matrix.tints).map(|(tint, it)| (it.0.0, tint)),
        );
        // By an entry's key: the rows of the items, and then those of the tints.
        let mut row_of = vec![NONE; matrix.item_count() + matrix.tints.len()];
        let mut rules = Vec::new();
        let mut prices = Vec::new();
        for item in matrix.items().filter(|item| draft.binds[item.index()]) {
            let item_row = rules.len() as u32;
            let own = duals_of_items[item.index()].take();
            let (need, most) = draft.bounds[item.index()];
            let colours = tints.of(item.0);
            let least = match own.as_deref() {
                Some(Price::Fillers(fillers)) => need.saturating_sub(fillers.options.len() as u32),
                _ => need,
            };
            row_of[item.index()] = item_row;
            rules.push(match colours.len() as u32 {
                0 => Rule::Bounds { least, most },
                colours => Rule::Pairs { colours },
            });
            prices.push(own);
            for &tint in colours {
                row_of[matrix.item_count() + tint as usize] = rules.len() as u32;
                rules.push(Rule::Colour { item_row });
                prices.push(None);
            }
        }
        let mut rows_of = Adjacency::default();
        let mut members = Adjacency::default();
        let mut rows = Vec::new();
        rows_of.clear();
        for &option in &options {
            for (entry, weight) in matrix.weighted_entries(option) {
                rows.push((row_of[matrix.resolve(entry).0.index()], weight));
                rows.extend(entry.tint().map(|_| (row_of[entry.key(matrix.item_count())], 1)));
            }
            rows.sort_unstable();
            rows_of.push_weighted(rows.drain(..).filter(|&(row, _)| row != NONE));
        }
        members.transpose(&rows_of, rules.len());
        let mean_weight = |row| {
            let sum = members.edges(row).map(|it| it.1).sum::<u32>();
            let count = members.of(row).len();
            if sum as usize > count { sum as f32 / count as f32 } else { 0.0 }
        };
        let mean_weights = (0..rules.len() as u32).map(mean_weight).collect();
        let costs: Vec<_> = options.iter().map(|option| draft.costs[option.index()]).collect();
        let may_gain = rows_of.lists().zip(&costs).zip(&group_of).map(|((rows, &cost), &group)| {
            group == NONE && (cost < 0 || rows.iter().any(|&row| prices[row as usize].is_some()))
        });
        let follows = rows_of.lists().zip(&group_of).map(|(rows, &group)| {
            group == NONE
                && rows.iter().all(|&row| rules[row as usize] != Rule::Bounds { least: 1, most: 1 })
        });
        Self {
            follows: follows.collect(),
            may_gain: may_gain.collect(),
            has_loose: group_of.contains(&NONE),
            costs,
            shared_rows: shared_rows(&rows_of, &groups, rules.len()),
            options,
            rows_of,
            group_of,
            groups,
            rules,
            prices,
            mean_weights,
            members,
            variable_of,
            taken: view.taken.to_vec(),
            stand_ins,
        }
    }

    pub fn variable_count(&self) -> usize {
        self.options.len()
    }

    /// The effort of writing out a solution and checking it, or of reading one.
    pub fn solution_effort(&self, variables: usize) -> u64 {
        let entries = variables * self.rows_of.edge_count() / self.options.len().max(1);
        (20 * (entries + variables + self.taken.len()) + 2 * self.rules.len() + self.options.len())
            as u64
    }

    /// The variables among these options.
    pub(super) fn variables<'o>(
        &'o self,
        options: &'o [OptionId],
    ) -> impl Iterator<Item = u32> + 'o {
        options.iter().map(|option| self.variable_of[option.index()]).filter(|&it| it != NONE)
    }

    pub(super) fn sums(&self, variables: &[u32]) -> Vec<u32> {
        let mut sums = vec![0; self.rules.len()];
        variables
            .iter()
            .flat_map(|&it| self.rows_of.edges(it))
            .for_each(|(row, weight)| sums[row as usize] += weight);
        sums
    }

    /// All the options of the solution that has these variables, but for its fines.
    pub(super) fn solution(&self, variables: &[u32]) -> Vec<OptionId> {
        let mut options = self.taken.clone();
        options.extend(variables.iter().map(|&variable| self.options[variable as usize]));
        for (price, sum) in self.prices.iter().zip(self.sums(variables)) {
            if let Some(Price::Fillers(fillers)) = price.as_deref() {
                options
                    .extend(fillers.options[..fillers.taken(sum)].iter().map(|(option, _)| option));
            }
        }
        options.sort_unstable();
        let lacking =
            self.stand_ins.iter().filter(|[other, _]| options.binary_search(other).is_err());
        let stand_ins: Vec<_> = lacking.map(|[_, stand_in]| *stand_in).collect();
        options.extend(stand_ins);
        options
    }
}

fn shared_rows(rows_of: &Adjacency, groups: &Adjacency, rows: usize) -> Adjacency {
    let mut uses = vec![0u32; rows];
    let mut pairs = Vec::new();
    let mut shared = Adjacency::default();
    for group in groups.lists() {
        let entries = || {
            group
                .iter()
                .flat_map(|&it| rows_of.edges(it).map(move |(row, weight)| (it, row, weight)))
        };
        entries().for_each(|(_, row, _)| uses[row as usize] += 1);
        pairs.extend(entries().filter(|&(_, row, _)| uses[row as usize] > 1));
        entries().for_each(|(_, row, _)| uses[row as usize] = 0);
    }
    shared.rebuild_weighted(rows_of.len(), pairs.iter().copied());
    shared
}
