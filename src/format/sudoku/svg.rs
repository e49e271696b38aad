//! Puzzles and solutions as a sheet to print: black on white, with sizes in millimetres.

use super::Symbols;
use crate::format::picture::outline::{self, Corner, Point};
use crate::sudoku::Grid;
use std::collections::BTreeSet;

// Lengths, in the picture's own units.
const CELL: i32 = 60;
const CAGE_INSET: i32 = 5;
const MARGIN: i32 = 20;

/// The width that both A4 and Letter paper can print, and the most that one cell takes of it.
const PAGE_MILLIMETRES: f64 = 180.0;
const CELL_MILLIMETRES: f64 = 14.0;
/// Grids stand side by side while a line of them has no more cells across than this.
const CELLS_ACROSS: usize = 18;

/// The digits that are not given. It stays apart from black on a printer without colours.
const INK: &str = "#2a62b8";

/// One grid, drawn with its top left corner at the origin.
pub struct Drawing {
    size: usize,
    body: String,
}

impl Grid {
    /// An SVG picture of the puzzle that is fit to print, with its regions, diagonals, cages and
    /// pencilmarks. The digits of a `solution` fill its blank cells, in a lighter type.
    pub fn to_svg(&self, solution: Option<&Grid>) -> String {
        svg_sheet(&[Drawing::new(self, solution, &Symbols::numbers(self.shape().size()))])
    }
}

impl Symbols {
    /// An SVG picture of `puzzle`, with the other digits of `filled` in a lighter type.
    pub fn svg(&self, puzzle: &Grid, filled: &Grid) -> String {
        svg_sheet(&[Drawing::new(puzzle, Some(filled), self)])
    }
}

/// An SVG picture of the drawings in lines, from the top left.
pub fn svg_sheet(drawings: &[Drawing]) -> String {
    let size = drawings.iter().map(|drawing| drawing.size).max().unwrap_or(1);
    let across = (CELLS_ACROSS / size).min(drawings.len()).max(1);
    let pitch = size * CELL as usize + 2 * MARGIN as usize;
    let [width, height] = [across, drawings.len().div_ceil(across)].map(|grids| grids * pitch);
    let scale = (PAGE_MILLIMETRES / width as f64).min(CELL_MILLIMETRES / f64::from(CELL));
    let [wide, high] = [width, height].map(|length| length as f64 * scale);
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{wide:.1}mm" height="{high:.1}mm" viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" text-anchor="middle">
<rect width="{width}" height="{height}" fill="white"/>
"#
    );
    for (index, Drawing { body, .. }) in drawings.iter().enumerate() {
        let [x, y] = [index % across, index / across].map(|place| place * pitch + MARGIN as usize);
        svg += &format!("<g transform=\"translate({x} {y})\">\n{body}</g>\n");
    }
    svg + "</svg>\n"
}

impl Drawing {
    /// Draws the puzzle, with the other digits of a `solution` in a lighter type.
    pub fn new(puzzle: &Grid, solution: Option<&Grid>, symbols: &Symbols) -> Self {
        let mut drawing = Self { size: puzzle.shape().size(), body: String::new() };
        drawing.add_lines(puzzle);
        drawing.add_cages(puzzle);
        let solution = solution.filter(|it| it.shape() == puzzle.shape()).unwrap_or(puzzle);
        drawing.add_digits(puzzle, solution, symbols);
        drawing
    }

    /// How many cells it shows.
    pub fn cells(&self) -> usize {
        self.size * self.size
    }

    fn square(&self, position: usize) -> Point {
        [position % self.size, position / self.size].map(|along| along as i32)
    }

    fn stroke(&mut self, style: &str, path: &str) {
        if !path.is_empty() {
            self.body += &format!("<path fill=\"none\" {style} d=\"{path}\"/>\n");
        }
    }

    fn group(&mut self, style: &str, texts: &str) {
        if !texts.is_empty() {
            self.body += &format!("<g {style}>{texts}</g>\n");
        }
    }

    fn add_lines(&mut self, puzzle: &Grid) {
        let rules = puzzle.rules();
        let shape = puzzle.shape();
        let side = self.size as i32 * CELL;
        if rules.has_diagonals() {
            let path = format!("M0 0L{side} {side}M0 {side}L{side} 0");
            self.stroke(r##"stroke="#ccc" stroke-width="3""##, &path);
        }
        let inner = (1..self.size as i32).map(|line| line * CELL);
        let path: String = inner.map(|at| format!("M{at} 0V{side}M0 {at}H{side}")).collect();
        self.stroke(r##"stroke="#777""##, &path);
        let has_regions = shape.has_boxes() || rules.regions().is_some();
        let region_of = |cell| if has_regions { rules.region_of(shape.cell(cell)) } else { 0 };
        let region =
            |region| self.outline((0..self.cells()).filter(|&it| region_of(it) == region), 0);
        let path: String = (0..self.size).map(region).collect();
        self.stroke(r#"stroke="black" stroke-width="3.5""#, &path);
    }

    /// A dashed line inside each cage, broken by the sum in its first cell.
    fn add_cages(&mut self, puzzle: &Grid) {
        let mut path = String::new();
        let mut sums = String::new();
        for cage in puzzle.rules().cages() {
            path += &self.outline(cage.cells.iter().copied(), CAGE_INSET);
            let [x, y] = self.square(cage.cells[0]).map(|along| along * CELL + 3);
            let sum = cage.sum.to_string();
            let width = 8 * sum.len() as i32 + 2;
            sums += &format!(r#"<rect x="{x}" y="{y}" width="{width}" height="14" fill="white"/>"#);
            sums += &text([x + width / 2, y + 6], 14, &sum);
        }
        self.stroke(r#"stroke="black" stroke-dasharray="4 3""#, &path);
        self.group(r#"font-size="14""#, &sums);
    }

    fn add_digits(&mut self, puzzle: &Grid, solution: &Grid, symbols: &Symbols) {
        let rules = puzzle.rules();
        let large = if rules.cages().is_empty() { 36 } else { 32 };
        // Candidates stand on a small grid of their own, clear of any cage's line and sum.
        let across = (self.size - 1).isqrt() as i32 + 1;
        let (room, drop) = if rules.cages().is_empty() { (CELL - 8, 0) } else { (CELL - 22, 5) };
        let pitch = room / across;
        let small = pitch * if symbols.need_separating() { 7 } else { 9 } / 10;
        let [mut givens, mut found, mut marks] = [const { String::new() }; 3];
        for (cell, (&given, &digit)) in puzzle.digits().iter().zip(solution.digits()).enumerate() {
            let [x, y] = self.square(cell).map(|along| along * CELL + CELL / 2);
            if given > 0 {
                givens += &text([x, y], large, symbols.name(given));
            } else if digit > 0 {
                found += &text([x, y], large, symbols.name(digit));
            } else if rules.has_pencilmarks() {
                for digit in (1..=self.size as u8).filter(|&digit| rules.allows(cell, digit)) {
                    let place = [i32::from(digit - 1) % across, i32::from(digit - 1) / across];
                    let [right, down] = place.map(|along| (2 * along + 1 - across) * pitch / 2);
                    marks += &text([x + right, y + down + drop], small, symbols.name(digit));
                }
            }
        }
        self.group(&format!(r#"font-size="{large}" font-weight="bold""#), &givens);
        self.group(&format!(r#"font-size="{large}" fill="{INK}""#), &found);
        self.group(&format!(r##"font-size="{small}" fill="#333""##), &marks);
    }

    /// The path round some cells, moved inwards by `inset`.
    fn outline(&self, cells: impl Iterator<Item = usize>, inset: i32) -> String {
        let squares: BTreeSet<_> = cells.map(|cell| self.square(cell)).collect();
        let point = |&Corner { at, arriving, leaving }: &Corner| {
            let inwards = outline::to_the_right(outline::add(arriving, leaving));
            let [x, y] = [0, 1].map(|axis| at[axis] * CELL + inwards[axis] * inset);
            format!("{x} {y}")
        };
        let path = |corners: Vec<Corner>| {
            format!("M{}Z", Vec::from_iter(corners.iter().map(point)).join("L"))
        };
        outline::loops(&squares).into_iter().map(path).collect()
    }
}

/// A text round a centre. Symbols are letters and digits, so they need no escaping.
fn text([x, y]: Point, font_size: i32, text: &str) -> String {
    format!(r#"<text x="{x}" y="{}">{text}</text>"#, y + font_size * 9 / 25)
}
