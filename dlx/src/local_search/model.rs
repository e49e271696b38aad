//! A residue as 0-1 variables and rows that bound their sums.
//!
//! A *variable* is an option that the heuristics decide. The other options follow from the
//! variables:
//!
//! - a *stand-in* is the only alternative to one other option, and is taken when that one is not;
//! - [`Fillers`] make up an item's sum as cheaply as they can.
//!
//! The variables of an item that takes exactly one option may form a *group*. Groups are disjoint.
//! A move swaps one member for another, so that item's rule is never broken and needs no row. A
//! variable that is in no group is *loose*.

use super::row::{Constraint, Fillers, SumCost};
use crate::adjacency::Adjacency;
use crate::kernel::View;
use crate::problem::{ItemId, Matrix, OptionId};

pub(super) const NONE: u32 = u32::MAX;

/// The variables, groups and rows that local search and LNS work on.
pub(crate) struct Model {
    /// By variable: its option, and its cost less that of its stand-ins.
    pub(super) options: Vec<OptionId>,
    pub(super) costs: Vec<i128>,
    /// By variable: its rows, rising, and those of them that another member of its group has too.
    pub(super) rows_of: Adjacency,
    pub(super) shared_rows: Adjacency,
    pub(super) group_of: Vec<u32>,
    pub(super) groups: Adjacency,
    /// Whether any variable is loose.
    pub(super) has_loose: bool,
    /// By variable: whether it is loose and choosing it may lower the cost.
    pub(super) may_gain: Vec<bool>,
    /// By variable: whether it is loose and in no exactly-one row. Such a variable usually just
    /// reflects what a group has chosen, so LNS frees it together with that group.
    pub(super) follows: Vec<bool>,
    /// By row.
    pub(super) constraints: Vec<Constraint>,
    pub(super) sum_costs: Vec<Option<Box<SumCost>>>,
    /// By row: the mean weight of its variables, or 0 if all their weights are 1.
    pub(super) mean_weights: Vec<f32>,
    pub(super) members: Adjacency,
    /// By option.
    variable_of: Vec<u32>,
    /// The options that were taken before the model was made.
    taken: Vec<OptionId>,
    /// Pairs of an option and its stand-in.
    stand_ins: Vec<[OptionId; 2]>,
}

/// The working state while a [`Model`] is made.
struct ModelBuilder<'d> {
    matrix: &'d Matrix,
    /// By item.
    bounds: Vec<(u32, u32)>,
    columns: Adjacency,
    /// Whether the item has colours, weights or a tariff. Such an item gets no fillers.
    is_special: Vec<bool>,
    /// Whether the item's rule can be broken, and so still needs a row.
    binds: Vec<bool>,
    /// By option.
    costs: Vec<i128>,
    is_variable: Vec<bool>,
}

impl<'d> ModelBuilder<'d> {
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

    /// Whether at most one item constrains the option.
    fn is_lone(&self, option: OptionId) -> bool {
        self.binding_items(option).nth(1).is_none()
    }

    /// Substitutes the stand-ins out, and returns each after its other option.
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

    /// The cost of the item's sum, from its tariff or its fillers. The fillers cease to be
    /// variables.
    fn take_sum_cost(&mut self, item: ItemId) -> Option<Box<SumCost>> {
        let options = self.columns.of(item.0).iter().map(|&option| OptionId(option));
        let lone = options.filter(|&option| self.is_lone(option) && !self.is_special[item.index()]);
        let lone: Vec<_> = lone.map(|option| (option, self.costs[option.index()])).collect();
        lone.iter().for_each(|(option, _)| self.is_variable[option.index()] = false);
        let (need, room) = self.bounds[item.index()];
        let tariff =
            self.matrix.tariff(item, room).map(|(&tariff, sum)| SumCost::Tariff(tariff, sum));
        tariff
            .or_else(|| {
                (!lone.is_empty()).then(|| SumCost::Fillers(Fillers::new(need, room, lone)))
            })
            .map(Box::new)
    }

    /// Greedily picks disjoint exactly-one items as groups, the smallest first.
    fn groups(&self, has_sum_cost: impl Fn(ItemId) -> bool) -> Vec<ItemId> {
        let is_exact =
            |item: &ItemId| self.binds[item.index()] && self.bounds[item.index()] == (1, 1);
        let mut items: Vec<_> =
            self.matrix.items().filter(is_exact).filter(|&it| !has_sum_cost(it)).collect();
        items.sort_by_key(|item| self.columns.of(item.0).len());
        let mut is_grouped = vec![false; self.matrix.option_count()];
        items.retain(|item| {
            let options = self.columns.of(item.0);
            let is_free = options.iter().all(|&option| !is_grouped[option as usize]);
            if is_free {
                options.iter().for_each(|&option| is_grouped[option as usize] = true);
            }
            is_free
        });
        items
    }
}

impl Model {
    /// The effort of [`Self::new`], in passes over the problem.
    pub const PASSES: u64 = 25;

    /// Without `has_costs`, all options are free.
    pub fn new(view: View<'_>, has_costs: bool) -> Self {
        let matrix = view.matrix;
        let mut builder = ModelBuilder::new(view, has_costs);
        let stand_ins = builder.take_out_stand_ins();
        let sum_costs = matrix
            .items()
            .map(|item| builder.binds[item.index()].then(|| builder.take_sum_cost(item))?);
        let mut item_costs: Vec<_> = sum_costs.collect();
        let group_items = builder.groups(|item| item_costs[item.index()].is_some());
        let options: Vec<_> =
            matrix.options().filter(|option| builder.is_variable[option.index()]).collect();
        let mut variable_of = vec![NONE; matrix.option_count()];
        (0..).zip(&options).for_each(|(variable, option)| variable_of[option.index()] = variable);

        let mut groups = Adjacency::default();
        let mut group_of = vec![NONE; options.len()];
        groups.clear();
        for (group, item) in (0..).zip(group_items) {
            groups.push(
                builder.columns.of(item.0).iter().map(|&option| variable_of[option as usize]),
            );
            groups.of(group).iter().for_each(|&variable| group_of[variable as usize] = group);
            builder.binds[item.index()] = false;
        }

        let mut tints = Adjacency::default();
        tints.rebuild(
            matrix.item_count(),
            (0..).zip(&matrix.tints).map(|(tint, it)| (it.0.0, tint)),
        );
        // The row of each item and then of each tint, indexed by `Entry::key`.
        let mut row_of = vec![NONE; matrix.item_count() + matrix.tints.len()];
        let mut constraints = Vec::new();
        let mut sum_costs = Vec::new();
        for item in matrix.items().filter(|item| builder.binds[item.index()]) {
            let item_row = constraints.len() as u32;
            let own = item_costs[item.index()].take();
            let (need, most) = builder.bounds[item.index()];
            let colours = tints.of(item.0);
            let least = match own.as_deref() {
                Some(SumCost::Fillers(fillers)) => {
                    need.saturating_sub(fillers.options.len() as u32)
                }
                _ => need,
            };
            row_of[item.index()] = item_row;
            constraints.push(match colours.len() as u32 {
                0 => Constraint::Bounds { least, most },
                colours => Constraint::Pairs { colours },
            });
            sum_costs.push(own);
            for &tint in colours {
                row_of[matrix.item_count() + tint as usize] = constraints.len() as u32;
                constraints.push(Constraint::Colour { item_row });
                sum_costs.push(None);
            }
        }
        let rows_of = rows_of(matrix, &options, &row_of);
        let mut members = Adjacency::default();
        members.transpose(&rows_of, constraints.len());
        let mean_weight = |row| {
            let sum = members.edges(row).map(|it| it.1).sum::<u32>();
            let count = members.of(row).len();
            if sum as usize > count { sum as f32 / count as f32 } else { 0.0 }
        };
        let mean_weights = (0..constraints.len() as u32).map(mean_weight).collect();
        let costs: Vec<_> = options.iter().map(|option| builder.costs[option.index()]).collect();
        let may_gain = rows_of.lists().zip(&costs).zip(&group_of).map(|((rows, &cost), &group)| {
            group == NONE && (cost < 0 || rows.iter().any(|&row| sum_costs[row as usize].is_some()))
        });
        let follows = rows_of.lists().zip(&group_of).map(|(rows, &group)| {
            group == NONE
                && rows.iter().all(|&row| {
                    constraints[row as usize] != Constraint::Bounds { least: 1, most: 1 }
                })
        });
        Self {
            follows: follows.collect(),
            may_gain: may_gain.collect(),
            has_loose: group_of.contains(&NONE),
            costs,
            shared_rows: shared_rows(&rows_of, &groups, constraints.len()),
            options,
            rows_of,
            group_of,
            groups,
            constraints,
            sum_costs,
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
        let entries = (variables as u64 * self.rows_of.edge_count() as u64
            / self.options.len().max(1) as u64) as usize;
        (20 * (entries + variables + self.taken.len())
            + 2 * self.constraints.len()
            + self.options.len()) as u64
    }

    /// The variables among these options.
    pub(super) fn variables<'o>(
        &'o self,
        options: &'o [OptionId],
    ) -> impl Iterator<Item = u32> + 'o {
        options.iter().map(|option| self.variable_of[option.index()]).filter(|&it| it != NONE)
    }

    pub(super) fn sums(&self, variables: &[u32]) -> Vec<u32> {
        let mut sums = vec![0; self.constraints.len()];
        variables
            .iter()
            .flat_map(|&it| self.rows_of.edges(it))
            .for_each(|(row, weight)| sums[row as usize] += weight);
        sums
    }

    /// All the options of the solution that has these variables, except for its fines.
    pub(super) fn solution(&self, variables: &[u32]) -> Vec<OptionId> {
        let mut options = self.taken.clone();
        options.extend(variables.iter().map(|&variable| self.options[variable as usize]));
        for (sum_cost, sum) in self.sum_costs.iter().zip(self.sums(variables)) {
            if let Some(SumCost::Fillers(fillers)) = sum_cost.as_deref() {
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

/// For each of these options, its rows, rising. An entry with a colour is in two rows: its item's
/// and its tint's.
fn rows_of(matrix: &Matrix, options: &[OptionId], row_of: &[u32]) -> Adjacency {
    let mut rows_of = Adjacency::default();
    let mut rows = Vec::new();
    rows_of.clear();
    for &option in options {
        for (entry, weight) in matrix.weighted_entries(option) {
            rows.push((row_of[matrix.resolve(entry).0.index()], weight));
            rows.extend(entry.tint().map(|_| (row_of[entry.key(matrix.item_count())], 1)));
        }
        rows.sort_unstable();
        rows_of.push_weighted(rows.drain(..).filter(|&(row, _)| row != NONE));
    }
    rows_of
}

/// For each variable, those of its rows that another member of its group has too.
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
