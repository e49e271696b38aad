//! The model against brute force, on small seeded puzzles that are rich in symmetry.

use super::oracle::{self, Answer, Extras, Point, Points, Spec, Tiling};
use crate::tiling::{Cell, Piece, Placement, Puzzle, Rules, Shape};
use dlx::{Outcome, Solution};
use fastrand::Rng;
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Mutex;

const ANY: usize = 1000;
const BOXES: [Point; 10] = [
    [1, 6, 1],
    [2, 2, 1],
    [2, 4, 1],
    [2, 5, 1],
    [3, 3, 1],
    [3, 4, 1],
    [4, 4, 1],
    [3, 1, 3],
    [2, 2, 2],
    [2, 2, 3],
];
const SHAPES: [&[Point]; 10] = [
    &[[0, 0, 0]],
    &[[0, 0, 0], [0, 1, 0]],
    &[[0, 0, 0], [1, 0, 0]],
    &[[0, 0, 0], [1, 1, 0]],
    &[[0, 0, 0], [0, 1, 0], [0, 2, 0]],
    &[[0, 0, 0], [0, 1, 0], [1, 0, 0]],
    &[[0, 0, 0], [0, 1, 0], [0, 2, 0], [1, 0, 0]],
    &[[0, 0, 0], [0, 1, 0], [1, 1, 0], [1, 2, 0]],
    &[[0, 0, 0], [0, 1, 0], [0, 2, 0], [1, 1, 0]],
    &[[0, 0, 0], [0, 1, 0], [1, 0, 0], [0, 1, 1]],
];

/// A box, perhaps less a cell and some of its images, and not always in the corner.
fn board(rng: &mut Rng) -> Points {
    let [rows, columns, layers] = rng.choice(BOXES).unwrap();
    let cell = |at: i32| [at % rows, at / rows % columns, at / rows / columns];
    let mut cells: Points = (0..rows * columns * layers).map(cell).collect();
    let [row, column, layer] = *rng.choice(&cells).unwrap();
    let holes = [
        [row, column, layer],
        [rows - 1 - row, columns - 1 - column, layers - 1 - layer],
        [column, rows - 1 - row, layer],
        [columns - 1 - column, row, layer],
    ];
    for hole in &holes[..rng.choice([0, 0, 0, 1, 2, 4]).unwrap()] {
        if cells.len() > 1 {
            cells.remove(hole);
        }
    }
    let margin = rng.i32(0..2);
    cells.into_iter().map(|[row, column, layer]| [row + margin, column, layer]).collect()
}

/// Pieces, often with a mirror image or a turned copy beside them.
fn pieces(rng: &mut Rng) -> Vec<Spec> {
    let counts =
        [(1, 1), (1, 1), (2, 2), (4, 4), (0, 0), (0, 1), (0, 2), (1, 3), (1, ANY), (0, ANY)];
    let mut pieces = Vec::new();
    for _ in 0..rng.usize(1..=3) {
        let (min, max) = rng.choice(counts).unwrap();
        let cells = rng.choice(SHAPES).unwrap().iter().copied().collect();
        let piece = Spec { cells, min, max, flips: rng.bool(), turns: rng.u8(0..4) > 0 };
        if rng.bool() {
            let mirrors: [fn(&Point) -> Point; 2] =
                [|&[r, c, l]| [r, 2 - c, l], |&[r, c, l]| [c, r, l]];
            let cells = piece.cells.iter().map(rng.choice(mirrors).unwrap()).collect();
            let (min, max) =
                if rng.u8(0..4) > 0 { (min, max) } else { rng.choice(counts).unwrap() };
            pieces.push(Spec { cells, min, max, ..piece });
        }
        pieces.push(piece);
    }
    if rng.bool() {
        let cells = SHAPES[rng.usize(0..2)].iter().copied().collect();
        pieces.push(Spec { cells, min: 0, max: ANY, flips: true, turns: true });
    }
    pieces
}

/// Two pieces that some symmetry of a box exchanges, with small ones to fill the gaps.
fn twins(rng: &mut Rng) -> Vec<Spec> {
    // A shape that differs from its transpose, and whether it may flip and turn.
    let chiral =
        [(1, false, false), (4, true, false), (6, false, true), (7, false, true), (9, true, true)];
    let (shape, flips, turns) = rng.choice(chiral).unwrap();
    let (min, max) = rng.choice([(1, 1), (1, 1), (0, 1), (2, 2), (0, 2), (1, ANY)]).unwrap();
    let left = Spec { cells: SHAPES[shape].iter().copied().collect(), min, max, flips, turns };
    let right = Spec { cells: left.cells.iter().map(|&[r, c, l]| [c, r, l]).collect(), ..left };
    let mut free = |shape: usize| {
        let (min, max) = rng.choice([(0, 0), (1, 1), (0, 2), (0, ANY)]).unwrap();
        Spec { cells: SHAPES[shape].iter().copied().collect(), min, max, flips: true, turns: true }
    };
    vec![left, free(0), right, free(5)]
}

/// Small pieces with fixed counts, which leave much of a board empty.
fn few(rng: &mut Rng) -> Vec<Spec> {
    let pieces = rng.usize(1..=2);
    let piece = |_| {
        let cells = SHAPES[rng.usize(..6)].iter().copied().collect();
        let count = rng.usize(1..=2);
        Spec { cells, min: count, max: count, flips: true, turns: rng.u8(0..4) > 0 }
    };
    (0..pieces).map(piece).collect()
}

/// Gaps, placed pieces or both. A second piece often lies opposite the first, to keep a symmetry.
fn extras(board: &Points, specs: &[Spec], rng: &mut Rng) -> Extras {
    let (gaps, wanted) =
        rng.choice([(true, 0), (true, 1), (true, 2), (false, 1), (false, 2)]).unwrap();
    let (first, last) = (board.first().unwrap(), board.last().unwrap());
    let opposite = |point: &Point| [0, 1, 2].map(|axis| first[axis] + last[axis] - point[axis]);
    let mut placed = Vec::<(usize, Points)>::new();
    for _ in 0..wanted {
        let mut choices = Vec::new();
        for (piece, spec) in specs.iter().enumerate() {
            if placed.iter().filter(|(other, _)| *other == piece).count() < spec.max {
                choices.extend(oracle::placements(board, spec).into_iter().map(|it| (piece, it)));
            }
        }
        choices.retain(|(_, cells)| placed.iter().all(|(_, other)| cells.is_disjoint(other)));
        let facing = placed.first().map(|(_, cells)| cells.iter().map(opposite).collect());
        let facing = choices.iter().find(|(_, cells)| Some(cells) == facing.as_ref());
        placed.extend(facing.or(rng.choice(&choices)).cloned());
    }
    Extras { gaps, placed }
}

fn shape(points: &Points) -> Shape {
    Shape::new(points.iter().map(|&point| Cell::from_axes(point.map(|at| at as usize)))).unwrap()
}

fn piece((position, spec): (usize, &Spec)) -> Piece {
    let max = if spec.max == ANY { u32::MAX } else { spec.max as u32 };
    let piece = Piece::new(format!("P{position}"), shape(&spec.cells)).unwrap();
    let piece = piece.times(spec.min as u32..=max);
    let piece = if spec.flips { piece } else { piece.without_flipping() };
    if spec.turns { piece } else { piece.without_turning() }
}

/// Checks everything that the model says of one puzzle, and returns it.
fn check(board: &Points, specs: &[Spec], extras: &Extras, answer: &Answer) -> Puzzle {
    let mut rules = if extras.gaps { Rules::new().with_gaps() } else { Rules::new() };
    for (piece, cells) in &extras.placed {
        rules = rules.place(format!("P{piece}"), shape(cells).cells().to_vec());
    }
    let pieces = specs.iter().enumerate().map(piece);
    let puzzle = Puzzle::with_rules(shape(board), pieces, &rules).unwrap();
    let about = format!("{board:?} {specs:?} {extras:?}");
    let tiling = |solution: &Solution<Placement>| -> Tiling {
        let tiles = puzzle.tiles(solution);
        for (piece, spec) in specs.iter().enumerate() {
            let used = tiles.iter().filter(|tile| tile.piece == piece).count();
            assert!((spec.min..=spec.max).contains(&used), "{about}");
        }
        let points = |cells: &[Cell]| cells.iter().map(|c| c.axes().map(|at| at as i32)).collect();
        let named: Vec<_> = tiles.iter().map(|tile| (tile.piece, points(&tile.cells))).collect();
        assert!(extras.placed.iter().all(|placed| named.contains(placed)), "{about}");
        let gaps = puzzle.gaps(solution).into_iter().map(|gap| (specs.len(), points(&[gap])));
        named.into_iter().map(|(at, cells)| (answer.first_equal[at], cells)).chain(gaps).collect()
    };
    assert_eq!(puzzle.obstacle().is_none(), answer.area_can_match, "{about}");

    let problem = puzzle.cover();
    let mut all: Vec<_> = problem.solutions().map(|solution| tiling(&solution)).collect();
    all.sort();
    assert!(all.iter().eq(answer.canonical.keys()), "{about}");
    let gaps = |tiling: &Tiling| tiling.iter().filter(|(piece, _)| *piece == specs.len()).count();
    let fullest = puzzle.fullest_cover().best().map(|solution| tiling(&solution));
    assert_eq!(fullest.as_ref().map(gaps), all.iter().map(gaps).min(), "{about}");
    assert!(fullest.is_none_or(|it| all.contains(&it)), "{about}");

    let classes: BTreeSet<_> = answer.canonical.values().collect();
    let mut solver = problem.solver();
    let leaving_empty = |cell: &Cell| {
        let gap = (specs.len(), [cell.axes().map(|at| at as i32)].into());
        answer.canonical.keys().filter(|tiling| tiling.contains(&gap)).count().into()
    };
    let by_cell = Outcome::Finished(puzzle.board().cells().iter().map(leaving_empty).collect());
    assert_eq!(puzzle.count_by_cell(&mut solver).unwrap(), by_cell, "{about}");
    if extras.gaps {
        assert_eq!(puzzle.count_cells_apart(&mut solver).unwrap(), by_cell, "{about}");
    }

    let count = puzzle.count_distinct(&mut solver).unwrap().finished();
    assert_eq!(count, Some(classes.len().into()), "{about}");

    let listed = Mutex::new(Vec::new());
    let outcome = puzzle.visit_distinct(&mut solver, |solution| {
        listed.lock().unwrap().push(&answer.canonical[&tiling(solution)]);
        ControlFlow::Continue(())
    });
    assert_eq!(outcome.unwrap().finished(), Some(()));
    let mut listed = listed.into_inner().unwrap();
    listed.sort();
    assert!(listed.into_iter().eq(classes), "{about}");
    puzzle
}

#[test]
fn solutions_and_their_classes_are_those_of_brute_force() {
    let mut rng = Rng::with_seed(7);
    let mut solvable = 0;
    let mut with_twins = 0;
    let mut with_symmetric_solution = 0;
    let none = Extras::default();
    for make_pieces in [pieces, twins].repeat(400) {
        let board = board(&mut rng);
        let specs = make_pieces(&mut rng);
        let Some(answer) = oracle::solve(&board, &specs, &none, 300) else { continue };
        check(&board, &specs, &none, &answer);
        solvable += usize::from(!answer.canonical.is_empty());
        with_twins += usize::from(answer.has_twins);
        with_symmetric_solution += usize::from(answer.has_symmetric_solution);
    }
    let variety = [solvable, with_twins, with_symmetric_solution];
    assert!(solvable > 150 && with_twins > 25 && with_symmetric_solution > 75, "{variety:?}");
}

#[test]
fn so_are_those_with_gaps_and_placed_pieces() {
    let mut rng = Rng::with_seed(16);
    // Solvable puzzles, and those that a symmetry thins out: with gaps, placed pieces, and both.
    let mut solvable = [0; 3];
    let mut thinned = [0; 3];
    let mut roomy = 0;
    for make_pieces in [pieces, twins, few].repeat(200) {
        let board = board(&mut rng);
        let specs = make_pieces(&mut rng);
        let extras = extras(&board, &specs, &mut rng);
        let Some(answer) = oracle::solve(&board, &specs, &extras, 150) else { continue };
        let puzzle = check(&board, &specs, &extras, &answer);
        roomy += usize::from(puzzle.is_roomy && !answer.canonical.is_empty());
        let sort = if extras.placed.is_empty() { 0 } else { 1 + usize::from(extras.gaps) };
        solvable[sort] += usize::from(!answer.canonical.is_empty());
        thinned[sort] += usize::from(answer.canonical.iter().any(|(it, least)| it != least));
    }
    let is_varied =
        solvable.iter().all(|&n| n > 15) && thinned[0].min(thinned[1] + thinned[2]) > 15;
    assert!(is_varied && roomy > 30, "{solvable:?} {thinned:?} {roomy}");
}
