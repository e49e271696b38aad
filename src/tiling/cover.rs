//! The translation of a puzzle into a cover problem.
//!
//! One translation serves for all solutions and for the symmetric ones. A solution that a symmetry
//! leaves unchanged is made of whole orbits of placements, so the options are orbits. Under the
//! identity, each orbit is one placement.

use super::placements::Placement;
use super::symmetry::BoardSymmetry;
use super::{Cell, Puzzle};
use dlx::{Builder, ItemId, Problem};
use std::cmp::Reverse;
use std::collections::HashSet;

const SOUND: &str = "a puzzle within the limits makes a sound problem";

impl Puzzle {
    /// The cover problem, which has one solution for each way to pack the board.
    pub fn cover(&self) -> Problem<Placement> {
        cover(self, self.placements.all(), &BoardSymmetry::identity(self))
    }
}

/// The problem whose solutions stand, one for one, for the puzzle's solutions that use only the
/// `allowed` placements and that `symmetry` leaves unchanged. It must preserve `allowed`.
pub(super) fn cover(
    puzzle: &Puzzle,
    allowed: impl Iterator<Item = Placement>,
    symmetry: &BoardSymmetry,
) -> Problem<Placement> {
    let mut builder = Builder::new();
    if puzzle.obstacle().is_some() {
        // An item in no option ends the search, which could not see a wrong area, at once.
        builder.primary("no-fit");
    }
    // The ties below hold only where every cell has to be covered.
    let lists_gaps = !(puzzle.is_roomy && symmetry.is_identity());
    let cells = declare_cells(&mut builder, puzzle, lists_gaps);
    let counters = declare_counters(&mut builder, puzzle, lists_gaps);
    let placements = &puzzle.placements;
    let items = |placement| {
        let under = placements.cells(placement).map(|cell| cells[cell]);
        counters[placements.kind(placement)].into_iter().chain(under)
    };

    for first in allowed.filter(|&placement| lists_gaps || !puzzle.is_gap(placement)) {
        let orbit = symmetry.orbit(first);
        let is_first = orbit.iter().all(|&other| first <= other);
        if !is_first || !is_usable(puzzle, &orbit) {
            continue;
        }
        let together = || orbit.iter().flat_map(|&placement| items(placement));
        if orbit.len() == 1 || all_differ(together()) {
            builder.option_for(first).items(together()).add().expect(SOUND);
            continue;
        }
        // An option cannot count a piece twice, so these stay separate options, tied by a colour
        // of their own on each orbit of their cells. Then only they can cover each other's cells.
        let colour = builder.colour(first.0.to_string());
        let mut ties: Vec<_> = (placements.cells(first))
            .map(|cell| builder.secondary(format!("={}", symmetry.first_of_orbit(cell))))
            .collect();
        ties.sort_unstable();
        ties.dedup();
        for &placement in &orbit {
            let option = builder.option_for(placement).items(items(placement));
            option.colours(ties.iter().map(|&tie| (tie, colour))).add().expect(SOUND);
        }
    }
    builder.build().expect(SOUND)
}

/// Whether the placements can all be in one solution, as far as overlaps and stocks tell.
fn is_usable(puzzle: &Puzzle, orbit: &[Placement]) -> bool {
    let placements = &puzzle.placements;
    let kind = placements.kind(orbit[0]);
    let copies = orbit.iter().filter(|&&placement| placements.kind(placement) == kind).count();
    copies as u64 <= puzzle.kinds[kind].stock.max
        && all_differ(orbit.iter().flat_map(|&placement| placements.cells(placement)))
}

fn all_differ<T: Ord>(values: impl Iterator<Item = T>) -> bool {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    values.is_sorted_by(|a, b| a < b)
}

/// An item for each cell, by position. They are declared in a sweep along the board's longest
/// side, so that a search that takes them in order keeps a short frontier.
fn declare_cells(
    builder: &mut Builder<Placement>,
    puzzle: &Puzzle,
    lists_gaps: bool,
) -> Vec<ItemId> {
    let board = puzzle.board();
    // A placed piece has the only option for its cells, so their being primary forces it.
    let placed = puzzle.placed.iter().flat_map(|it| puzzle.placements.cells(it.placement));
    let placed: HashSet<_> = placed.map(|position| board.cells()[position]).collect();
    let mut item = |cell @ &Cell { layer, row, column }: &Cell| {
        let name = match board.layers() {
            1 => format!("{row},{column}"),
            _ => format!("{row},{column},{layer}"),
        };
        if lists_gaps || placed.contains(cell) {
            builder.primary(name)
        } else {
            builder.secondary(name)
        }
    };
    let mut axes = [0, 1, 2];
    axes.sort_by_key(|&axis| Reverse(board.extent()[axis]));
    let mut sweep = board.cells().to_vec();
    sweep.sort_by_key(|cell| axes.map(|axis| cell.axes()[axis]));
    for cell in &sweep {
        item(cell);
    }
    board.cells().iter().map(item).collect()
}

/// For each kind, the item that counts it, if it needs one.
fn declare_counters(
    builder: &mut Builder<Placement>,
    puzzle: &Puzzle,
    lists_gaps: bool,
) -> Vec<Option<ItemId>> {
    let kinds = puzzle.kinds.iter().zip(&puzzle.counted);
    kinds
        .map(|(kind, &counted)| {
            // No piece can have an underscore in its name.
            let name = kind.pieces.first().map_or("_gaps", |&at| puzzle.pieces()[at].name());
            (counted && (lists_gaps || !kind.is_gap())).then(|| match kind.stock.times() {
                times if times == (0..=1) => builder.secondary(name),
                times => builder.primary_times(name, times),
            })
        })
        .collect()
}
