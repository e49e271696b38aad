//! Tilings and their canonical forms by brute force, sharing no code with the model.

use std::collections::{BTreeMap, BTreeSet};

pub type Point = [i32; 3];
pub type Points = BTreeSet<Point>;
/// Each placement, with the first of the pieces that have the same placements as its own.
/// A gap goes by the position after the last piece.
pub type Tiling = BTreeSet<(usize, Points)>;
/// The images of the three unit vectors.
type Matrix = [Point; 3];

const UNIT: Matrix = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
const TURN: Matrix = [[0, 1, 0], [-1, 0, 0], [0, 0, 1]];
const TIP: Matrix = [[1, 0, 0], [0, 0, 1], [0, -1, 0]];
const FLIP: Matrix = [[1, 0, 0], [0, -1, 0], [0, 0, -1]];
const MIRROR: Matrix = [[-1, 0, 0], [0, 1, 0], [0, 0, 1]];

#[derive(Clone, Debug)]
pub struct Spec {
    pub cells: Points,
    pub min: usize,
    pub max: usize,
    pub flips: bool,
    pub turns: bool,
}

/// What a puzzle asks beyond filling a bare board.
#[derive(Debug, Default)]
pub struct Extras {
    pub gaps: bool,
    /// Each is a position among the pieces, and cells.
    pub placed: Vec<(usize, Points)>,
}

struct PieceKind {
    placements: BTreeSet<Points>,
    size: usize,
    min: usize,
    max: usize,
}

pub struct Answer {
    /// For each piece, the first piece with the same placements.
    pub first_equal: Vec<usize>,
    /// Each solution, and the least of its images.
    pub canonical: BTreeMap<Tiling, Tiling>,
    pub area_can_match: bool,
    pub has_twins: bool,
    pub has_symmetric_solution: bool,
}

fn apply(matrix: Matrix, point: Point) -> Point {
    [0, 1, 2].map(|axis| (0..3).map(|unit| matrix[unit][axis] * point[unit]).sum())
}

fn generated_by(generators: &[Matrix]) -> BTreeSet<Matrix> {
    let mut group = BTreeSet::from([UNIT]);
    let mut new = vec![UNIT];
    while let Some(matrix) = new.pop() {
        let products = generators.iter().map(|&by| matrix.map(|unit| apply(by, unit)));
        new.extend(products.filter(|&product| group.insert(product)));
    }
    group
}

/// The map that applies `matrix`, then slides so that the least image of `points` is `target`.
fn moving(points: &Points, matrix: Matrix, target: Point) -> impl Fn(&Points) -> Points + use<> {
    let least = points.iter().map(|&point| apply(matrix, point)).min().unwrap();
    let moved =
        move |&point: &Point| [0, 1, 2].map(|a| apply(matrix, point)[a] - least[a] + target[a]);
    move |points| points.iter().map(moved).collect()
}

pub fn placements(board: &Points, piece: &Spec) -> BTreeSet<Points> {
    let moves = generated_by(match (piece.turns, piece.flips) {
        (true, true) => &[TURN, TIP],
        (true, false) => &[TURN],
        (false, true) => &[FLIP],
        (false, false) => &[],
    });
    let placed =
        |matrix| board.iter().map(move |&at| moving(&piece.cells, matrix, at)(&piece.cells));
    moves.into_iter().flat_map(placed).filter(|cells| cells.is_subset(board)).collect()
}

/// Every allowed list of counts that has the right area.
fn count_lists(kinds: &[PieceKind], area: usize) -> BTreeSet<Vec<usize>> {
    let Some((kind, others)) = kinds.split_last() else {
        return (area == 0).then(Vec::new).into_iter().collect();
    };
    let most = if kind.placements.is_empty() { 0 } else { kind.max.min(area / kind.size) };
    let lists = |count: usize| {
        let starts = count_lists(others, area - count * kind.size);
        starts.into_iter().map(move |start| [start, vec![count]].concat())
    };
    (kind.min..=most).flat_map(lists).collect()
}

/// It may stop once it has over `limit`.
fn fill(empty: &Points, kinds: &[PieceKind], counts: &mut [usize], limit: usize) -> Vec<Tiling> {
    let Some(first) = empty.first() else { return vec![Tiling::new()] };
    let mut tilings = Vec::new();
    for (kind, PieceKind { placements, .. }) in kinds.iter().enumerate() {
        for cells in placements {
            let fits = || cells.contains(first) && cells.is_subset(empty);
            if counts[kind] > 0 && tilings.len() <= limit && fits() {
                counts[kind] -= 1;
                for mut tiling in fill(&(empty - cells), kinds, counts, limit) {
                    tiling.insert((kind, cells.clone()));
                    tilings.push(tiling);
                }
                counts[kind] += 1;
            }
        }
    }
    tilings
}

/// `None` if there are over `limit` solutions.
pub fn solve(board: &Points, pieces: &[Spec], extras: &Extras, limit: usize) -> Option<Answer> {
    let all: Vec<_> = pieces.iter().map(|piece| placements(board, piece)).collect();
    let first_equal: Vec<_> =
        all.iter().map(|a| all.iter().position(|b| a == b).unwrap()).collect();
    let kind = |(at, placements): (usize, _)| {
        let equals = || (0..pieces.len()).filter(|&piece| first_equal[piece] == at);
        let placed = |piece| extras.placed.iter().filter(|(which, _)| *which == piece).count();
        let min = equals().map(|piece| pieces[piece].min.max(placed(piece))).sum();
        let max = equals().map(|piece| pieces[piece].max).sum();
        PieceKind { placements, size: pieces[at].cells.len(), min, max }
    };
    let mut kinds: Vec<_> = all.into_iter().enumerate().map(kind).collect();
    let max = if extras.gaps { board.len() } else { 0 };
    let placements = board.iter().map(|&cell| [cell].into()).collect();
    kinds.push(PieceKind { placements, size: 1, min: 0, max });
    let placed: Tiling =
        extras.placed.iter().map(|(piece, cells)| (first_equal[*piece], cells.clone())).collect();
    let open = placed.iter().fold(board.clone(), |open, (_, cells)| &open - cells);
    let lists = count_lists(&kinds, board.len());
    let mut canonical = BTreeMap::new();
    for list in &lists {
        let mut counts = list.clone();
        placed.iter().for_each(|&(kind, _)| counts[kind] -= 1);
        let tilings = fill(&open, &kinds, &mut counts, limit);
        canonical.extend(tilings.iter().map(|rest| (rest | &placed, rest | &placed)));
        if canonical.len() > limit {
            return None;
        }
    }

    let used: Vec<_> = (0..kinds.len()).filter(|&k| lists.iter().any(|list| list[k] > 0)).collect();
    let mut has_twins = false;
    let mut has_symmetric_solution = false;
    for matrix in generated_by(&[TURN, TIP, MIRROR]) {
        let image = moving(board, matrix, *board.first().unwrap());
        let twin = |kind: usize| {
            let images: BTreeSet<_> = kinds[kind].placements.iter().map(&image).collect();
            let twin = used.iter().copied().find(|&other| kinds[other].placements == images);
            if used.contains(&kind) && kind < pieces.len() { twin } else { Some(kind) }
        };
        let Some(twins) = (0..kinds.len()).map(twin).collect::<Option<Vec<_>>>() else { continue };
        let swapped = |list: &Vec<usize>| twins.iter().map(|&twin| list[twin]).collect::<Vec<_>>();
        let moved = |tiling: &Tiling| -> Tiling {
            tiling.iter().map(|(kind, cells)| (twins[*kind], image(cells))).collect()
        };
        if image(board) != *board
            || moved(&placed) != placed
            || !lists.iter().all(|list| lists.contains(&swapped(list)))
        {
            continue;
        }
        let moves_a_cell = board.iter().any(|&cell| image(&[cell].into()) != [cell].into());
        for (tiling, least) in &mut canonical {
            let moved = moved(tiling);
            has_twins |= !twins.is_sorted();
            has_symmetric_solution |= moves_a_cell && moved == *tiling;
            if moved < *least {
                *least = moved;
            }
        }
    }
    let area_can_match = !lists.is_empty();
    Some(Answer { first_equal, canonical, area_can_match, has_twins, has_symmetric_solution })
}
