//! The destroy operators of large neighbourhood search, which choose the variables to free.
//!
//! Each operator suits other problems, so the caller learns which to use, as in adaptive LNS (Ropke
//! and Pisinger, 2006). Ours know nothing of the problem's meaning. They find related variables
//! through the rows that those have in common.

use super::model::{Model, NONE};
use super::neighbourhood::Incumbent;
use super::row::Constraint;
use super::sparse_set::{SparseSet, draw};
use crate::problem::OptionId;
use std::collections::VecDeque;

/// Freeing a variable may scan a long row. So an operator gets this much effort for each entry of
/// the model, and then draws the remaining variables at random.
const MOST_PASSES: u64 = 50;

/// The cluster operator starts from at most this many variables, so that each cluster can grow
/// large.
const MOST_CLUSTERS: usize = 3;

/// The window operator takes the costliest row of a sample. The sample's size is random and below
/// this, so that cheap rows get their turn too.
const ROW_SAMPLE: usize = 200;

/// The blocker operator gives up after this many rounds for each variable that is wanted.
const ROUNDS_A_VARIABLE: usize = 4;

/// Once in so many rounds, if the freed set grows slowly, the blocker operator adds the costliest
/// of so many random variables.
const RESEED_ROUNDS: usize = 8;
const SEED_SAMPLE: usize = 3;

/// A destroy operator.
#[derive(Clone, Copy, Debug)]
pub(crate) enum DestroyOperator {
    /// Variables drawn uniformly.
    Random,
    /// A few random variables and those most closely related to them: in a rota, whole nurses.
    Clusters,
    /// The variables of one row and those related to them: in a rota, some days of every nurse.
    Window,
    /// Costly variables, those that block their cheaper alternatives, and so on.
    Blockers,
    /// Variables on which the incumbent and the root's LP solution disagree, as in RINS (Danna,
    /// Rothberg and Le Pape, 2005).
    Relaxation,
}

impl DestroyOperator {
    pub const ALL: [Self; 5] =
        [Self::Random, Self::Clusters, Self::Window, Self::Blockers, Self::Relaxation];
}

/// Applies destroy operators, and keeps their scratch space.
pub(crate) struct Destroyer {
    pub random: fastrand::Rng,
    freed: SparseSet,
    /// The rows that have been queued.
    seen: SparseSet,
    /// The rows that may still have a variable to free, by the logarithm of their length.
    queues: [VecDeque<u32>; 32],
    pub effort: u64,
    /// The effort at which the current operator stops scanning rows.
    last_effort: u64,
}

impl Destroyer {
    pub fn new(model: &Model, seed: u64) -> Self {
        Self {
            random: fastrand::Rng::with_seed(seed),
            freed: SparseSet::new(model.variable_count()),
            seen: SparseSet::new(model.constraints.len()),
            queues: Default::default(),
            effort: 0,
            last_effort: 0,
        }
    }

    /// Picks about `count` of the incumbent's chosen variables to free. `whole` are the options
    /// that are 1 in the LP solution.
    pub fn choose(
        &mut self,
        operator: DestroyOperator,
        count: usize,
        incumbent: &Incumbent,
        whole: &[OptionId],
    ) -> Vec<u32> {
        let count = count.min(incumbent.size());
        self.freed.clear();
        self.last_effort = self.effort + MOST_PASSES * incumbent.model.rows_of.edge_count() as u64;
        match operator {
            DestroyOperator::Random => {}
            DestroyOperator::Clusters => {
                let seeds = self.random.usize(1..=MOST_CLUSTERS);
                self.add_random(seeds.min(count), incumbent);
                self.grow(count, incumbent);
            }
            DestroyOperator::Window => {
                let row = self.costly_row(incumbent);
                let mut members =
                    row.map_or(Vec::new(), |row| incumbent.model.members.of(row).to_vec());
                self.random.shuffle(&mut members);
                let owners = members.into_iter().filter_map(|member| owner(incumbent, member));
                owners.take(count / 2).for_each(|variable| _ = self.freed.insert(variable));
                self.grow(count, incumbent);
            }
            DestroyOperator::Blockers => self.add_blockers(count, incumbent),
            DestroyOperator::Relaxation => {
                let mut kept = SparseSet::new(incumbent.model.variable_count());
                incumbent.model.variables(whole).for_each(|variable| _ = kept.insert(variable));
                let mut others = incumbent.chosen.members().to_vec();
                others.retain(|&variable| !kept.contains(variable));
                self.random.shuffle(&mut others);
                self.effort +=
                    (10 * incumbent.size() + incumbent.model.variable_count() / 8) as u64;
                others.into_iter().take(count).for_each(|variable| _ = self.freed.insert(variable));
            }
        }
        self.add_random(count, incumbent);
        self.freed.members().to_vec()
    }

    fn wants_more(&self, count: usize) -> bool {
        self.freed.members().len() < count && self.effort < self.last_effort
    }

    fn add_random(&mut self, count: usize, incumbent: &Incumbent) {
        while self.freed.members().len() < count {
            let variable =
                draw(incumbent.chosen.members(), &mut self.random).expect("there are more");
            self.freed.insert(variable);
            self.effort += 5;
        }
    }

    /// Of a random sample of rows, the one whose sum costs most.
    fn costly_row(&mut self, incumbent: &Incumbent) -> Option<u32> {
        let model = &*incumbent.model;
        let rows = (0..self.random.usize(1..ROW_SAMPLE)).filter_map(|_| {
            let variable = self.random.u32(..model.variable_count().max(1) as u32);
            draw(model.rows_of.of(variable), &mut self.random)
        });
        self.effort += 2000;
        rows.max_by_key(|&row| {
            model.sum_costs[row as usize].as_ref().map(|it| it.cost(incumbent.sums[row as usize]))
        })
    }

    /// Frees related variables, one at a time, from the rows of the freed variables and of their
    /// alternatives. Short rows come first, because they tie their variables most closely.
    fn grow(&mut self, count: usize, incumbent: &Incumbent) {
        let model = &*incumbent.model;
        let mut next = 0;
        self.seen.clear();
        self.queues.iter_mut().for_each(VecDeque::clear);
        while self.wants_more(count) {
            while let Some(&variable) = self.freed.members().get(next) {
                next += 1;
                for &row in
                    alternatives(model, &variable).iter().flat_map(|&it| model.rows_of.of(it))
                {
                    self.effort += 3;
                    if self.seen.insert(row) {
                        self.queues[model.members.of(row).len().ilog2() as usize].push_back(row);
                    }
                }
            }
            let Some(queue) = self.queues.iter_mut().find(|queue| !queue.is_empty()) else {
                return;
            };
            let row = queue.pop_front().expect("it is not empty");
            let members = model.members.of(row);
            let (before, after) = members.split_at(self.random.usize(..members.len()));
            let mut owners =
                after.iter().chain(before).filter_map(|&member| owner(incumbent, member));
            if owners.any(|variable| self.freed.insert(variable)) {
                queue.push_back(row);
            }
            self.effort += 10 + 2 * members.len() as u64;
        }
    }

    /// Each round picks a cheap alternative to a freed variable, and frees the variables that block
    /// it.
    fn add_blockers(&mut self, count: usize, incumbent: &Incumbent) {
        let model = &*incumbent.model;
        let cost = |variable: &u32| model.costs[*variable as usize];
        for round in 0..ROUNDS_A_VARIABLE * count {
            if !self.wants_more(count) {
                return;
            } else if round % RESEED_ROUNDS == 0 && self.freed.members().len() <= round / 2 {
                let sample = (0..SEED_SAMPLE)
                    .filter_map(|_| draw(incumbent.chosen.members(), &mut self.random));
                if let Some(variable) = sample.max_by_key(cost) {
                    self.freed.insert(variable);
                }
            }
            let Some(variable) = draw(self.freed.members(), &mut self.random) else { return };
            let others = match model.group_of[variable as usize] {
                NONE => draw(model.rows_of.of(variable), &mut self.random)
                    .map_or(&[][..], |row| model.members.of(row)),
                group => model.groups.of(group),
            };
            // Take the cheapest of a sample, so that the same one is not wanted every time.
            let sample =
                (0..others.len().isqrt() + 1).filter_map(|_| draw(others, &mut self.random));
            let Some(wanted) = sample.min_by_key(cost) else { continue };
            for (row, weight) in model.rows_of.edges(wanted) {
                let constraint = model.constraints[row as usize];
                let sum = incumbent.sums[row as usize];
                // Also free a variable that the wanted one would make redundant.
                let is_redundant = match constraint {
                    Constraint::Bounds { least, .. } => least > 0 && sum == least,
                    _ => false,
                };
                if (constraint.rise(sum + weight - 1) > 0 || is_redundant) && self.wants_more(count)
                {
                    let members = model.members.of(row);
                    let (before, after) = members.split_at(self.random.usize(..members.len()));
                    let blocker =
                        after.iter().chain(before).find(|&&it| incumbent.chosen.contains(it));
                    if let Some(&blocker) = blocker {
                        self.freed.insert(blocker);
                    }
                    self.effort += members.len() as u64;
                }
                self.effort += 3;
            }
        }
    }
}

/// The variable's whole group, or just the variable if it has none.
fn alternatives<'m>(model: &'m Model, variable: &'m u32) -> &'m [u32] {
    match model.group_of[*variable as usize] {
        NONE => std::slice::from_ref(variable),
        group => model.groups.of(group),
    }
}

/// The chosen variable that must be freed for this one to change.
fn owner(incumbent: &Incumbent, variable: u32) -> Option<u32> {
    let value = incumbent.values.get(incumbent.model.group_of[variable as usize] as usize).copied();
    value.or(incumbent.chosen.contains(variable).then_some(variable))
}
