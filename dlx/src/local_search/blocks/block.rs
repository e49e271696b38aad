//! Finding the blocks of a model, and an order of each block's decisions in which its rows are short.

use crate::adjacency::Adjacency;
use crate::local_search::model::{Model, NONE};
use crate::local_search::row::Constraint;
use std::collections::BinaryHeap;

/// Each try at an order starts where the one before ended, which finds an end of a chain.
const ORDER_TRIES: usize = 4;

/// A row with more stages than this says little about which of them are neighbours.
const MOST_GUIDING_STAGES: usize = 12;

/// Variables that hard rows connect to each other, and to no others.
pub(super) struct Block {
    /// Each stage chooses one of its variables: those of a group, or a loose one or else `NONE`.
    pub stages: Vec<Vec<u32>>,
    /// The hard rows, rising.
    pub rows: Vec<u32>,
}

/// The connected components of the model without the rows that `is_link` names. `None` if it has colours.
pub(super) fn find_blocks(model: &Model, is_link: impl Fn(u32) -> bool) -> Option<Vec<Block>> {
    let mut is_placed = vec![false; model.variable_count()];
    let mut is_seen = vec![false; model.constraints.len()];
    let mut blocks = Vec::new();
    for first in 0..model.variable_count() as u32 {
        let mut block = Block { stages: Vec::new(), rows: Vec::new() };
        let mut waiting = vec![first];
        while let Some(variable) = waiting.pop() {
            if is_placed[variable as usize] {
                continue;
            }
            let stage = match model.group_of[variable as usize] {
                NONE => vec![NONE, variable],
                group => model.groups.of(group).to_vec(),
            };
            for &member in stage.iter().filter(|&&member| member != NONE) {
                is_placed[member as usize] = true;
                for &row in model.rows_of.of(member) {
                    if is_link(row) || std::mem::replace(&mut is_seen[row as usize], true) {
                        continue;
                    }
                    if !matches!(model.constraints[row as usize], Constraint::Bounds { .. }) {
                        return None;
                    }
                    block.rows.push(row);
                    waiting.extend(model.members.of(row));
                }
            }
            block.stages.push(stage);
        }
        block.rows.sort_unstable();
        blocks.extend((!block.stages.is_empty()).then_some(block));
    }
    Some(blocks)
}

impl Block {
    /// A variable's hard rows, by their places in the block, with its weights.
    pub fn entries(&self, model: &Model, variable: u32) -> impl Iterator<Item = (usize, u32)> {
        let edges = (variable != NONE).then(|| model.rows_of.edges(variable)).into_iter().flatten();
        edges.filter_map(|(row, weight)| Some((self.rows.binary_search(&row).ok()?, weight)))
    }

    /// Puts the stages in a narrow order: in a roster, by day.
    pub fn put_in_order(&mut self, model: &Model) {
        let mut rows_of = Adjacency::default();
        rows_of.clear();
        for stage in &self.stages {
            let entries = stage.iter().flat_map(|&variable| self.entries(model, variable));
            let mut rows: Vec<_> = entries.map(|(row, _)| row as u32).collect();
            rows.sort_unstable();
            rows.dedup();
            rows_of.push(rows.into_iter());
        }
        let mut stages_of = Adjacency::default();
        stages_of.transpose(&rows_of, self.rows.len());
        let mut last: Vec<_> = (0..self.stages.len() as u32).collect();
        let orders = (0..ORDER_TRIES).map(|_| {
            last = most_adjacent_first(&rows_of, &stages_of, &last);
            last.clone()
        });
        let order =
            orders.min_by_key(|order| total_span(&stages_of, order)).expect("there was a try");
        self.stages =
            order.iter().map(|&stage| std::mem::take(&mut self.stages[stage as usize])).collect();
    }
}

/// A maximum adjacency ordering: next comes the stage that has the greatest part of its ties to those
/// before it. Where none has any, it goes on from the end of the `previous` order.
fn most_adjacent_first(rows_of: &Adjacency, stages_of: &Adjacency, previous: &[u32]) -> Vec<u32> {
    let guides = |stage| {
        rows_of
            .of(stage)
            .iter()
            .map(|&row| stages_of.of(row))
            .filter(|stages| stages.len() <= MOST_GUIDING_STAGES)
    };
    let strength = |stages: &[u32]| 1.0 / (stages.len() * stages.len()) as f32;
    let total = |stage| {
        guides(stage).map(|stages| strength(stages) * (stages.len() - 1) as f32).sum::<f32>()
    };
    let totals: Vec<_> = (0..previous.len() as u32).map(total).collect();
    let mut ties = vec![0.0; previous.len()];
    let mut is_placed = vec![false; previous.len()];
    let mut heap = BinaryHeap::new();
    let mut starts = previous.iter().rev().copied();
    let mut order = Vec::new();
    while let Some(stage) = heap.pop().map(|(_, stage)| stage).or_else(|| starts.next()) {
        if std::mem::replace(&mut is_placed[stage as usize], true) {
            continue;
        }
        order.push(stage);
        for stages in guides(stage) {
            for other in stages.iter().map(|&it| it as usize).filter(|&it| !is_placed[it]) {
                ties[other] += strength(stages) / totals[other];
                // Positive floats sort as their bits do.
                heap.push((f32::to_bits(ties[other]), other as u32));
            }
        }
    }
    order
}

fn total_span(stages_of: &Adjacency, order: &[u32]) -> u64 {
    let mut places = vec![0; order.len()];
    (0..).zip(order).for_each(|(place, &stage)| places[stage as usize] = place);
    let span = |stages: &[u32]| {
        let places = stages.iter().map(|&stage| places[stage as usize]);
        Some(places.clone().max()? - places.min()?)
    };
    stages_of.lists().filter_map(span).sum()
}
