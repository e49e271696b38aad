//! The well-known sets of pieces.

use super::motion::Motion;
use super::{Cell, Piece, Shape};
use std::collections::BTreeSet;

impl Piece {
    /// The two trominoes, once each: the bar `b` and the bent `v`. These names let them join the
    /// tetrominoes and the pentominoes.
    pub fn trominoes() -> Vec<Self> {
        polyominoes(3).into_iter().zip(["b", "v"]).map(|(shape, name)| piece(name, shape)).collect()
    }

    /// The five tetrominoes, once each. They are named in lower case, `i l o s t`, so that they
    /// can join the pentominoes.
    pub fn tetrominoes() -> Vec<Self> {
        set(&["i ####", "l #./#./##", "o ##/##", "s .##/##.", "t ###/.#."])
    }

    /// The twelve pentominoes, `F I L N P T U V W X Y Z`, once each.
    pub fn pentominoes() -> Vec<Self> {
        set(&[
            "F .##/##./.#.",
            "I #/#/#/#/#",
            "L #./#./#./##",
            "N .#/.#/##/#.",
            "P ##/##/#.",
            "T ###/.#./.#.",
            "U #.#/###",
            "V #../#../###",
            "W #../##./.##",
            "X .#./###/.#.",
            "Y .#/##/.#/.#",
            "Z ##./.#./.##",
        ])
    }

    /// The 35 hexominoes, `H1` to `H35`, once each. `H1` is the bar.
    pub fn hexominoes() -> Vec<Self> {
        numbered('H', 6)
    }

    /// The 108 heptominoes, `S1` to `S108`, once each. `S1` is the bar, and one has a hole.
    pub fn heptominoes() -> Vec<Self> {
        numbered('S', 7)
    }

    /// The seven pieces of the Soma cube, `V L T Z A B P`, once each. `A` and `B` are mirror twins.
    pub fn soma() -> Vec<Self> {
        set(&[
            "V ##/#.",
            "L ###/#..",
            "T ###/.#.",
            "Z ##./.##",
            "A ##/#. .#/..",
            "B ##/#. ../#.",
            "P ##/#. #./..",
        ])
    }
}

fn piece(name: &str, shape: Shape) -> Piece {
    Piece::new(name, shape).expect("a built-in piece is within the limits")
}

fn numbered(letter: char, size: usize) -> Vec<Piece> {
    let named = |(number, shape)| piece(&format!("{letter}{number}"), shape);
    (1..).zip(polyominoes(size)).map(named).collect()
}

/// Every flat, connected shape of `size` cells, each in the least of its orientations, in rising
/// order. Files name pieces by this order, so it must never change.
fn polyominoes(size: usize) -> BTreeSet<Shape> {
    let mut shapes = BTreeSet::from([Shape::unchecked(vec![Cell::default()])]);
    for _ in 1..size {
        shapes = shapes.iter().flat_map(grown).map(least_flat_orientation).collect();
    }
    shapes
}

/// The shapes that are `shape` and one cell next to it.
fn grown(shape: &Shape) -> Vec<Shape> {
    // It moves away from the corner, so that it can grow on every side.
    let moved =
        |cell: &Cell, [down, right]: [usize; 2]| Cell::new(cell.row + down, cell.column + right, 0);
    let cells: Vec<_> = shape.cells().iter().map(|cell| moved(cell, [1, 1])).collect();
    let beside = |cell| [[0, 1], [1, 0], [1, 2], [2, 1]].map(|step| moved(cell, step));
    let new = shape.cells().iter().flat_map(beside).filter(|cell| !cells.contains(cell));
    new.map(|cell| Shape::unchecked([&cells[..], &[cell]].concat())).collect()
}

fn least_flat_orientation(shape: Shape) -> Shape {
    let cornered = shape.cornered();
    let flat = Motion::all().filter(|motion| motion.keeps_same_side_up());
    flat.map(|motion| motion.shape(&cornered)).fold(cornered.clone(), Shape::min)
}

/// Each entry is a name and then its layers, whose rows are parted by `/`.
fn set(entries: &[&str]) -> Vec<Piece> {
    let parse = |entry: &&str| {
        let (name, layers) = entry.split_once(' ').expect("a name and layers");
        let mut cells = Vec::new();
        for (layer, rows) in layers.split(' ').enumerate() {
            for (row, marks) in rows.split('/').enumerate() {
                let columns = marks.match_indices('#').map(|(column, _)| column);
                cells.extend(columns.map(|column| Cell::new(row, column, layer)));
            }
        }
        piece(name, Shape::unchecked(cells))
    };
    entries.iter().map(parse).collect()
}
