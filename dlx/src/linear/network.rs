//! A program as a min-cost flow, where each column joins a row on the left to one on the right.
//!
//! Flow goes from the root to the left rows, along the columns, and from the right rows back. A row's
//! arcs carry its sum, one arc for each slope of its penalty. Rows that do not fit this shape are left
//! out, and the flow is then a relaxation.

use super::program::Program;
use super::shortest_paths::{Arc, ROOT, ShortestPaths};
use crate::adjacency::Adjacency;

pub(crate) struct Network {
    paths: ShortestPaths,
    columns: usize,
    /// What a solution costs besides its flow.
    constant: i128,
    /// The number of rows that were left out.
    pub relaxed_rows: usize,
}

/// A cheapest flow.
pub(crate) struct FlowOptimum {
    /// By column.
    pub values: Vec<bool>,
    pub cost: u64,
}

/// A union-find structure that also keeps each row's side, relative to the root of its set.
struct Sides {
    parents: Vec<u32>,
    is_opposite: Vec<bool>,
}

impl Sides {
    /// The root of the row's set, and whether the row is on the other side from that.
    fn find(&mut self, mut row: u32) -> (u32, bool) {
        let mut is_opposite = false;
        while self.parents[row as usize] != row {
            let parent = self.parents[row as usize] as usize;
            self.is_opposite[row as usize] ^= self.is_opposite[parent];
            self.parents[row as usize] = self.parents[parent];
            is_opposite ^= self.is_opposite[row as usize];
            row = self.parents[row as usize];
        }
        (row, is_opposite)
    }
}

/// For each row, whether it is on the right, or `None` if it is left out. Rows are kept greedily.
fn choose_sides(program: &Program) -> Vec<Option<bool>> {
    let count = program.row_count() as u32;
    let mut members = Adjacency::default();
    members.transpose(&program.columns, program.row_count());
    let is_plain = |row: &u32| program.rows[*row as usize].mean_weight == 1.0;
    let has_extra_row = Vec::from_iter(
        program.columns.lists().map(|rows| rows.iter().copied().filter(is_plain).count() > 2),
    );
    // A rule that lies on top of a flow has only columns with a third row, so such rows come last.
    let mut order: Vec<_> = (0..count).filter(is_plain).collect();
    order.sort_by_cached_key(|&row| members.of(row).iter().all(|&it| has_extra_row[it as usize]));

    let mut sides =
        Sides { parents: (0..count).collect(), is_opposite: vec![false; count as usize] };
    let mut is_kept = vec![false; count as usize];
    // By column: how many of its rows are kept, and the last of them.
    let mut ends = vec![(0u8, 0); program.column_count()];
    // By root: the row that has last met it, and whether that row must be opposite to it.
    let mut met = vec![(u32::MAX, false); count as usize];
    let mut roots = Vec::new();
    for row in order {
        roots.clear();
        let fits = members.of(row).iter().all(|&column| match ends[column as usize] {
            (0, _) => true,
            (1, other) => {
                let (root, is_opposite) = sides.find(other);
                if met[root as usize].0 != row {
                    met[root as usize] = (row, !is_opposite);
                    roots.push(root);
                }
                met[root as usize].1 != is_opposite
            }
            _ => false,
        });
        if fits {
            is_kept[row as usize] = true;
            for &root in &roots {
                sides.parents[root as usize] = row;
                sides.is_opposite[root as usize] = met[root as usize].1;
            }
            for &column in members.of(row) {
                ends[column as usize] = (ends[column as usize].0 + 1, row);
            }
        }
    }
    // Paths are quickest if they start from the side that needs more, so that is the left.
    let mut surpluses = vec![0; count as usize];
    for (row, bounds) in (0..count).zip(&program.rows).filter(|(row, _)| is_kept[*row as usize]) {
        let (root, is_opposite) = sides.find(row);
        let need = bounds.corners()[1];
        surpluses[root as usize] += if is_opposite { -need } else { need };
    }
    let is_right = |(root, is_opposite): (u32, bool)| is_opposite != (surpluses[root as usize] < 0);
    (0..count).map(|row| is_kept[row as usize].then(|| is_right(sides.find(row)))).collect()
}

impl Network {
    /// The effort of [`Self::new`], in passes over the program.
    pub const PASSES: u64 = 10;

    pub fn new(program: &Program) -> Self {
        let sides = choose_sides(program);
        let mut arcs = Vec::with_capacity(program.column_count() + program.row_count());
        for (rows, &cost) in program.columns.lists().zip(&program.costs) {
            let mut arc = Arc { tail: ROOT, head: ROOT, cost, capacity: 1, flow: 0 };
            for &row in rows {
                match sides[row as usize] {
                    Some(false) => arc.tail = row + 1,
                    Some(true) => arc.head = row + 1,
                    None => {}
                }
            }
            arcs.push(arc);
        }
        let mut constant = program.constant;
        let mut supplies = vec![0; program.row_count() + 1];
        for ((node, row), side) in (1..).zip(&program.rows).zip(&sides) {
            let Some(is_right) = *side else { continue };
            let (tail, head) = if is_right { (node, ROOT) } else { (ROOT, node) };
            supplies[node as usize] = if is_right { -row.least } else { row.least };
            constant += i128::from(row.penalty(row.least));
            let corners = row.corners();
            for (sums, cost) in corners.windows(2).zip([-row.prices[0], 0, row.prices[1]]) {
                if sums[0] < sums[1] {
                    arcs.push(Arc {
                        tail,
                        head,
                        cost,
                        capacity: (sums[1] - sums[0]) as u32,
                        flow: 0,
                    });
                }
            }
        }
        let paths = ShortestPaths::new(arcs, &supplies);
        let relaxed_rows = sides.iter().filter(|side| side.is_none()).count();
        Self { paths, columns: program.column_count(), constant, relaxed_rows }
    }

    pub fn effort(&self) -> u64 {
        self.paths.effort
    }

    /// Works for about this effort. At its end it gives the optimum, or `Some(None)` if there is no flow.
    pub fn go_on(&mut self, effort: u64) -> Option<Option<FlowOptimum>> {
        let is_feasible = self.paths.go_on(effort)?;
        let arcs = &self.paths.arcs;
        let costs = arcs.iter().map(|arc| i128::from(arc.cost) * i128::from(arc.flow));
        let cost = (self.constant + costs.sum::<i128>()).clamp(0, u64::MAX.into()) as u64;
        let values = arcs[..self.columns].iter().map(|arc| arc.flow > 0).collect();
        Some(is_feasible.then_some(FlowOptimum { values, cost }))
    }
}
