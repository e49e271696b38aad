//! The outline of a flat set of squares, as closed loops of corners.

use std::collections::BTreeSet;

/// A point of the grid, or a step along it: `[x, y]`, with y running down the page. A square goes
/// by its top left corner.
pub type Point = [i32; 2];

pub const STEPS: [Point; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/// A turn of an outline, which runs with the squares on its right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    pub at: Point,
    pub arriving: Point,
    pub leaving: Point,
}

pub fn add([x, y]: Point, [dx, dy]: Point) -> Point {
    [x + dx, y + dy]
}

pub fn to_the_right([x, y]: Point) -> Point {
    [-y, x]
}

/// A loop round each part of `squares`, and one round each hole.
pub fn loops(squares: &BTreeSet<Point>) -> Vec<Vec<Corner>> {
    let mut edges = BTreeSet::new();
    for &square in squares {
        let mut at = square;
        for step in STEPS {
            let outwards = to_the_right(step).map(|along| -along);
            if !squares.contains(&add(square, outwards)) {
                edges.insert((at, step));
            }
            at = add(at, step);
        }
    }
    let mut loops = Vec::new();
    let mut unvisited = edges.clone();
    while let Some(&(mut at, mut arriving)) = unvisited.first() {
        let mut corners = Vec::new();
        while unvisited.remove(&(at, arriving)) {
            at = add(at, arriving);
            // Turning right first keeps apart squares that touch only at a corner.
            let right = to_the_right(arriving);
            let ways = [right, arriving, right.map(|along| -along)];
            let leaving = ways.into_iter().find(|&way| edges.contains(&(at, way)));
            let leaving = leaving.expect("an outline is closed");
            if leaving != arriving {
                corners.push(Corner { at, arriving, leaving });
            }
            arriving = leaving;
        }
        loops.push(corners);
    }
    loops
}

/// The sets of `squares` that hang together by their sides.
pub fn parts(squares: &BTreeSet<Point>) -> Vec<Vec<Point>> {
    let mut rest = squares.clone();
    let mut parts = Vec::new();
    while let Some(first) = rest.pop_first() {
        let mut part = vec![first];
        let mut done = 0;
        while let Some(&square) = part.get(done) {
            part.extend(STEPS.iter().filter_map(|&step| rest.take(&add(square, step))));
            done += 1;
        }
        parts.push(part);
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn corners(squares: &[Point]) -> Vec<Vec<Point>> {
        let points = |corners: Vec<Corner>| corners.iter().map(|corner| corner.at).collect();
        loops(&squares.iter().copied().collect()).into_iter().map(points).collect()
    }

    #[test]
    fn a_hole_has_a_loop_that_runs_the_other_way() {
        let ring = [[0, 0], [1, 0], [2, 0], [0, 1], [2, 1], [0, 2], [1, 2], [2, 2]];
        let expected = [[[3, 0], [3, 3], [0, 3], [0, 0]], [[1, 2], [2, 2], [2, 1], [1, 1]]];
        assert_eq!(corners(&ring), expected);
    }

    #[test]
    fn squares_that_touch_at_a_corner_stay_apart() {
        let expected = [[[1, 0], [1, 1], [0, 1], [0, 0]], [[2, 1], [2, 2], [1, 2], [1, 1]]];
        assert_eq!(corners(&[[0, 0], [1, 1]]), expected);
        assert_eq!(parts(&[[0, 0], [1, 1], [1, 2]].into()), [vec![[0, 0]], vec![[1, 1], [1, 2]]]);
    }
}
