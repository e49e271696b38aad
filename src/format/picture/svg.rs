//! Solutions as a sheet of outlined pieces, each layer on a tray of its own.
//!
//! The page itself is transparent, and reads well on white and on black.

use super::Picture;
use super::outline::{self, Corner, Point, STEPS};
use crate::tiling::{Cell, Tile};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

// Lengths, in pixels.
const SQUARE: i32 = 40;
const PIECE_INSET: i32 = 2;
const GAP_INSET: i32 = 4;
const TRAY_RIM: i32 = 4;
const ROUNDING: i32 = 6;
const MARGIN: i32 = 8;
const LAYER_GAP: i32 = 24;
const SOLUTION_GAP: i32 = 56;
const CAPTION: i32 = 26;
/// Layers wrap to a new line beyond this width.
const LAYERS_WIDTH: i32 = 1000;

const DARK: &str = "#2b303a";
const GREY: &str = "#7d8590";

/// Equal boxes in lines of `across`, with gaps between them.
struct BoxGrid {
    count: i32,
    across: i32,
    each: Point,
    gap: i32,
}

impl BoxGrid {
    fn origin(&self, index: usize) -> Point {
        let place = [index as i32 % self.across, index as i32 / self.across];
        [0, 1].map(|axis| place[axis] * (self.each[axis] + self.gap))
    }

    fn size(&self) -> Point {
        let boxes = [self.across, (self.count + self.across - 1) / self.across];
        [0, 1].map(|axis| boxes[axis] * (self.each[axis] + self.gap) - self.gap)
    }
}

/// Draws solutions of one puzzle: `first`, and any `others`.
///
/// # Errors
/// If `out` fails.
pub fn write_svg(out: &mut impl Write, first: &Picture, others: &[Picture]) -> io::Result<()> {
    let board = first.board();
    let caption = if board.layers() > 1 { CAPTION } else { 0 };
    let each = [board.columns() as i32 * SQUARE, board.rows() as i32 * SQUARE + caption];
    let count = board.layers() as i32;
    let across = (LAYERS_WIDTH / (each[0] + LAYER_GAP)).clamp(1, count);
    let layers = BoxGrid { count, across, each, gap: LAYER_GAP };
    let sheet = sheet(1 + others.len() as i32, layers.size(), caption > 0);

    let [width, height] = sheet.size().map(|length| length + 2 * MARGIN);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="-{MARGIN} -{MARGIN} {width} {height}" font-family="Helvetica, Arial, sans-serif" text-anchor="middle" fill="{DARK}">"#
    )?;
    // A faint footprint shows where a layer that is not full lies on the others.
    let footprint = seen_from_above(board.cells());
    let is_uneven = footprint.len() * board.layers() > board.cells().len();
    if is_uneven {
        let ground = path(&footprint, -TRAY_RIM);
        writeln!(
            out,
            r#"<defs><path id="ground" fill="{GREY}" opacity=".2" d="{ground}"/></defs>"#
        )?;
    }
    for (index, picture) in [first].into_iter().chain(others).enumerate() {
        let names = labels(picture);
        for layer in 0..board.layers() {
            let [x, y] = outline::add(sheet.origin(index), layers.origin(layer));
            writeln!(out, r#"<g transform="translate({x} {y})">"#)?;
            if is_uneven {
                writeln!(out, r##"<use href="#ground"/>"##)?;
            }
            write_layer(out, picture, layer, &names)?;
            if caption > 0 {
                let x = each[0] / 2;
                let y = each[1] - 4;
                let number = layer + 1;
                writeln!(
                    out,
                    r#"<text x="{x}" y="{y}" font-size="14" fill="{GREY}">layer {number}</text>"#
                )?;
            }
            writeln!(out, "</g>")?;
        }
    }
    writeln!(out, "</svg>")
}

/// The solutions laid out about as wide as they are high, or somewhat wider.
fn sheet(count: i32, each: Point, is_solid: bool) -> BoxGrid {
    let gap = if is_solid { SOLUTION_GAP } else { LAYER_GAP };
    let tallness = f64::from(each[1] + gap) / f64::from(each[0] + gap);
    let across = (f64::from(count) * tallness * 1.5).sqrt().round() as i32;
    BoxGrid { count, across: across.clamp(1, count), each, gap }
}

/// An outline tells one copy of a piece from the next, unless copies come in several parts.
fn labels(picture: &Picture) -> Vec<String> {
    let is_whole = |tile: &Tile| outline::parts(&seen_from_above(&tile.cells)).len() == 1;
    if picture.board().layers() == 1 && picture.tiles.iter().all(is_whole) {
        return (0..picture.tiles.len()).map(|tile| picture.name(tile).to_owned()).collect();
    }
    picture.numbered_names()
}

fn square_of(cell: &Cell) -> Point {
    [cell.column as i32, cell.row as i32]
}

fn seen_from_above(cells: &[Cell]) -> BTreeSet<Point> {
    cells.iter().map(square_of).collect()
}

fn write_layer(
    out: &mut impl Write,
    picture: &Picture,
    layer: usize,
    names: &[String],
) -> io::Result<()> {
    let cells = picture.board().cells();
    let start_of = |layer| cells.partition_point(|cell| cell.layer < layer);
    let mut slices = BTreeMap::<usize, BTreeSet<Point>>::new();
    let within = start_of(layer)..start_of(layer + 1);
    let mut gaps = String::new();
    for (cell, &tile) in cells[within.clone()].iter().zip(&picture.owners[within.clone()]) {
        if let Some(tile) = tile {
            slices.entry(tile).or_default().insert(square_of(cell));
        } else {
            gaps += &path(&[square_of(cell)].into(), GAP_INSET);
        }
    }
    writeln!(out, r#"<path d="{}"/>"#, path(&seen_from_above(&cells[within]), -TRAY_RIM))?;
    if !gaps.is_empty() {
        writeln!(out, r#"<path stroke="{GREY}" stroke-dasharray="3 3" d="{gaps}"/>"#)?;
    }
    for (&tile, squares) in &slices {
        let fill = picture.colour(tile).svg;
        writeln!(out, r#"<path fill="{fill}" d="{}"/>"#, path(squares, PIECE_INSET))?;
        let seams = seams(squares);
        if !seams.is_empty() {
            writeln!(out, r#"<path stroke="{DARK}" stroke-opacity=".13" d="{seams}"/>"#)?;
        }
        for part in outline::parts(squares) {
            write_name(out, &names[tile], middle(&part))?;
        }
    }
    Ok(())
}

/// Names are letters, digits and dots, so they need no escaping.
fn write_name(out: &mut impl Write, name: &str, [x, y]: Point) -> io::Result<()> {
    let size = (52 / (name.len() as i32 + 1)).min(18);
    let baseline = y + size * 7 / 20;
    writeln!(
        out,
        r#"<text x="{x}" y="{baseline}" font-size="{size}" font-weight="bold">{name}</text>"#
    )
}

/// In pixels: the centre of a rectangle, or else of the square nearest to the centre of gravity.
fn middle(part: &[Point]) -> Point {
    let count = part.len() as i32;
    let centre = |square: &Point| square.map(|along| along * SQUARE + SQUARE / 2);
    let gravity = [0, 1].map(|axis| {
        let sum: i64 = part.iter().map(|square| i64::from(centre(square)[axis])).sum();
        (sum / i64::from(count)) as i32
    });
    let span = |axis: usize| part.iter().map(|square| square[axis]).collect::<BTreeSet<_>>().len();
    if span(0) * span(1) == part.len() {
        return gravity;
    }
    let distance = |point: &Point| -> i64 {
        (0..2).map(|axis| i64::from(point[axis] - gravity[axis]).pow(2)).sum()
    };
    part.iter().map(centre).min_by_key(distance).expect("a part has a square")
}

/// The outline of `squares`, moved inwards by `inset`, with rounded corners.
fn path(squares: &BTreeSet<Point>, inset: i32) -> String {
    let mut path = String::new();
    for corners in outline::loops(squares) {
        for (index, &Corner { at, arriving, leaving }) in corners.iter().enumerate() {
            let inwards =
                outline::add(outline::to_the_right(arriving), outline::to_the_right(leaving));
            let [x, y] = [0, 1].map(|axis| at[axis] * SQUARE + inwards[axis] * inset);
            // Neighbouring outlines then curve round the same centre.
            let is_convex = leaving == outline::to_the_right(arriving);
            let radius = ROUNDING + if is_convex { -inset } else { inset };
            let [from_x, from_y] = outline::add([x, y], arriving.map(|along| -along * radius));
            let [to_x, to_y] = outline::add([x, y], leaving.map(|along| along * radius));
            let command = if index == 0 { 'M' } else { 'L' };
            path += &format!("{command}{from_x} {from_y}Q{x} {y} {to_x} {to_y}");
        }
        path.push('Z');
    }
    path
}

/// The lines between squares of one piece.
fn seams(squares: &BTreeSet<Point>) -> String {
    let mut path = String::new();
    for &square in squares {
        for (step, direction) in STEPS.into_iter().zip(['v', 'h']) {
            let next = outline::add(square, step);
            if squares.contains(&next) {
                let [x, y] = next.map(|along| along * SQUARE);
                path += &format!("M{x} {y}{direction}{SQUARE}");
            }
        }
    }
    path
}
