//! The ways to choose what a neighbourhood frees. Each suits other problems.

use super::model::{Model, NONE};
use super::neighbourhood::Incumbent;
use super::row::Rule;
use super::set::{Set, draw};
use crate::problem::OptionId;
use std::collections::VecDeque;

/// Each variable that is freed may scan a long row. So a choice has this effort for each entry of the
/// model, and then draws the rest at random.
const MOST_PASSES: u64 = 50;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Way {
    Random,
    /// A few variables, and those that are tied to them most closely: in a rota, whole nurses.
    Clusters,
    /// The same from all variables of one item: in a rota, some days of every nurse.
    Window,
    /// Dear variables, those that keep them from cheaper choices, and so on.
    Blockers,
    /// Those that the relaxation does not take whole.
    Relaxation,
}

impl Way {
    pub const ALL: [Self; 5] =
        [Self::Random, Self::Clusters, Self::Window, Self::Blockers, Self::Relaxation];
}

pub(crate) struct Chooser {
    pub random: fastrand::Rng,
    freed: Set,
    /// The rows that have been met, and those that still have variables, by the logarithm of their size.
    seen: Set,
    queues: [VecDeque<u32>; 32],
    pub effort: u64,
    /// The effort at which the choice in hand stops scanning rows.
    last_effort: u64,
}

impl Chooser {
    pub fn new(model: &Model, seed: u64) -> Self {
        Self {
            random: fastrand::Rng::with_seed(seed),
            freed: Set::new(model.variable_count()),
            seen: Set::new(model.rules.len()),
            queues: Default::default(),
            effort: 0,
            last_effort: 0,
        }
    }

    /// About so many chosen variables. `whole` are the options that the relaxation takes whole.
    pub fn choose(
        &mut self,
        way: Way,
        count: usize,
        from: &Incumbent,
        whole: &[OptionId],
    ) -> Vec<u32> {
        let count = count.min(from.size());
        self.freed.clear();
        self.last_effort = self.effort + MOST_PASSES * from.model.rows_of.edge_count() as u64;
        match way {
            Way::Random => {}
            Way::Clusters => {
                let seeds = self.random.usize(1..=3);
                self.add_random(seeds.min(count), from);
                self.grow(count, from);
            }
            Way::Window => {
                let row = self.dear_row(from);
                let mut members = row.map_or(Vec::new(), |row| from.model.members.of(row).to_vec());
                self.random.shuffle(&mut members);
                let owners = members.into_iter().filter_map(|member| owner(from, member));
                owners.take(count / 2).for_each(|variable| _ = self.freed.insert(variable));
                self.grow(count, from);
            }
            Way::Blockers => self.add_blockers(count, from),
            Way::Relaxation => {
                let mut kept = Set::new(from.model.variable_count());
                from.model.variables(whole).for_each(|variable| _ = kept.insert(variable));
                let mut others = from.chosen.members().to_vec();
                others.retain(|&variable| !kept.contains(variable));
                self.random.shuffle(&mut others);
                self.effort += (10 * from.size() + from.model.variable_count() / 8) as u64;
                others.into_iter().take(count).for_each(|variable| _ = self.freed.insert(variable));
            }
        }
        self.add_random(count, from);
        self.freed.members().to_vec()
    }

    fn wants_more(&self, count: usize) -> bool {
        self.freed.members().len() < count && self.effort < self.last_effort
    }

    fn add_random(&mut self, count: usize, from: &Incumbent) {
        while self.freed.members().len() < count {
            self.freed
                .insert(draw(from.chosen.members(), &mut self.random).expect("there are more"));
            self.effort += 5;
        }
    }

    /// Of a few rows, the one whose sum costs most.
    fn dear_row(&mut self, from: &Incumbent) -> Option<u32> {
        let model = &*from.model;
        let rows = (0..self.random.usize(1..200)).filter_map(|_| {
            draw(
                model.rows_of.of(self.random.u32(..model.variable_count().max(1) as u32)),
                &mut self.random,
            )
        });
        self.effort += 2000;
        rows.max_by_key(|&row| {
            model.prices[row as usize].as_ref().map(|it| it.cost(from.sums[row as usize]))
        })
    }

    /// Frees one variable after another from the smallest rows that the freed ones have a choice in.
    fn grow(&mut self, count: usize, from: &Incumbent) {
        let model = &*from.model;
        let mut next = 0;
        self.seen.clear();
        self.queues.iter_mut().for_each(VecDeque::clear);
        while self.wants_more(count) {
            while let Some(&variable) = self.freed.members().get(next) {
                next += 1;
                for &row in choices(model, &variable).iter().flat_map(|&it| model.rows_of.of(it)) {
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
            let mut owners = after.iter().chain(before).filter_map(|&member| owner(from, member));
            if owners.any(|variable| self.freed.insert(variable)) {
                queue.push_back(row);
            }
            self.effort += 10 + 2 * members.len() as u64;
        }
    }

    fn add_blockers(&mut self, count: usize, from: &Incumbent) {
        let model = &*from.model;
        let cost = |variable: &u32| model.costs[*variable as usize];
        for round in 0..4 * count {
            if !self.wants_more(count) {
                return;
            } else if round % 8 == 0 && self.freed.members().len() <= round / 2 {
                let some = (0..3).filter_map(|_| draw(from.chosen.members(), &mut self.random));
                some.max_by_key(cost)
                    .into_iter()
                    .for_each(|variable| _ = self.freed.insert(variable));
            }
            let Some(variable) = draw(self.freed.members(), &mut self.random) else { return };
            let others = match model.group_of[variable as usize] {
                NONE => draw(model.rows_of.of(variable), &mut self.random)
                    .map_or(&[][..], |row| model.members.of(row)),
                group => model.groups.of(group),
            };
            // A good choice is cheap, and has few in its way.
            let some = (0..others.len().isqrt() + 1).filter_map(|_| draw(others, &mut self.random));
            let Some(wanted) = some.min_by_key(cost) else { continue };
            for (row, weight) in model.rows_of.edges(wanted) {
                let rule = model.rules[row as usize];
                let sum = from.sums[row as usize];
                // Those that would be spare beside it count too.
                let is_spare =
                    matches!(rule, Rule::Bounds { least, .. } if least > 0 && sum == least);
                if (rule.rise(sum + weight - 1) > 0 || is_spare) && self.wants_more(count) {
                    let members = model.members.of(row);
                    let (before, after) = members.split_at(self.random.usize(..members.len()));
                    let blocker = after.iter().chain(before).find(|&&it| from.chosen.contains(it));
                    blocker.into_iter().for_each(|&blocker| _ = self.freed.insert(blocker));
                    self.effort += members.len() as u64;
                }
                self.effort += 3;
            }
        }
    }
}

/// The variables that could take this one's place in its group, with itself.
fn choices<'m>(model: &'m Model, variable: &'m u32) -> &'m [u32] {
    match model.group_of[*variable as usize] {
        NONE => std::slice::from_ref(variable),
        group => model.groups.of(group),
    }
}

/// The chosen variable that must be freed for this one to change.
fn owner(from: &Incumbent, variable: u32) -> Option<u32> {
    let value = from.values.get(from.model.group_of[variable as usize] as usize).copied();
    value.or(from.chosen.contains(variable).then_some(variable))
}
