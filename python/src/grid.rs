//! A Sudoku grid with its rules, from Python's values or from text, and back.

use crate::deadline::Deadline;
use crate::spelling::with_keywords;
use crate::{refused, source};
use dlx_puzzles::sudoku::{self, Cell, RuleError, Rules, Shape};
use dlx_puzzles::text::sudoku::{Reader, Symbols};
use pyo3::prelude::*;

/// A row and a column.
type Place = (usize, usize);
/// Whether there are diagonals; each cell's region; the cages; and the cells that have pencilmarks.
type Variant = (bool, Option<Vec<String>>, Vec<(u32, Vec<Place>)>, Vec<(Place, Vec<u8>)>);
/// The size, the rows and columns of a box, and the symbols as `Symbols::parse` takes them.
type Layout = (Option<usize>, Option<Place>, Option<String>);

#[pyclass(frozen, eq, hash, module = "dlx_engine._native")]
pub struct Grid {
    pub grid: sudoku::Grid,
    symbols: Symbols,
}

/// Grids are equal whatever their symbols.
impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        self.grid == other.grid
    }
}

impl std::hash::Hash for Grid {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.grid.hash(state);
    }
}

impl Grid {
    /// Another grid in this one's symbols.
    pub fn like(&self, grid: sudoku::Grid) -> Self {
        Self { grid, symbols: self.symbols.clone() }
    }
}

#[pymethods]
impl Grid {
    #[new]
    fn new(digits: &[u8], layout: Layout, variant: Variant) -> PyResult<Self> {
        let (size, boxes, symbols) = hints(layout)?;
        let size = size.unwrap_or(digits.len().isqrt());
        let for_regions = || Shape::without_boxes(size).filter(|_| variant.1.is_some());
        let shape = boxes.or(Shape::of_size(size)).or_else(for_regions);
        let shape =
            shape.ok_or_else(|| refused(format!("no boxes divide a grid of {size} rows")))?;
        let symbols = symbols.unwrap_or_else(|| Symbols::numbers(size));
        if [shape.size(), symbols.size()] != [size; 2] {
            return Err(refused(format!(
                "the box or the symbols do not fit a grid of {size} rows"
            )));
        }
        let rules = add(Rules::new(shape), variant).map_err(refused)?;
        let grid = sudoku::Grid::with_rules(rules, digits).map_err(refused)?;
        Ok(Self { grid, symbols })
    }

    /// The arguments that make this grid.
    fn arguments(&self) -> (&[u8], Layout, Variant) {
        let shape = self.grid.shape();
        let boxes = (shape.box_rows() > 1).then(|| (shape.box_rows(), shape.box_columns()));
        let place = |cell: Cell| (cell.row, cell.column);
        let rules = self.grid.rules();
        let candidates = |(cell, _)| Some((place(cell), rules.candidates(cell)?));
        let variant = (
            rules.has_diagonals(),
            rules.regions().map(|map| map.iter().map(u8::to_string).collect()),
            rules.cage_sums().map(|(sum, it)| (sum, it.into_iter().map(place).collect())).collect(),
            self.grid.cells().filter_map(candidates).collect(),
        );
        (self.digits(), (Some(shape.size()), boxes, self.symbols.spelling()), variant)
    }

    fn with_variant(&self, variant: Variant) -> PyResult<Self> {
        let rules = add(self.grid.rules().clone(), variant).map_err(refused)?;
        sudoku::Grid::with_rules(rules, self.digits()).map(|grid| self.like(grid)).map_err(refused)
    }

    fn digits(&self) -> &[u8] {
        self.grid.digits()
    }

    fn clash(&self) -> Option<String> {
        self.grid.clash().map(|clash| clash.describe(self.symbols.name(clash.digit)))
    }

    fn text(&self, on_one_line: bool) -> String {
        if on_one_line { self.symbols.line(&self.grid) } else { self.symbols.boxed(&self.grid) }
    }

    /// The digits that `puzzle` does not have are drawn lighter.
    fn svg(&self, puzzle: &Self) -> String {
        self.symbols.svg(&puzzle.grid, &self.grid)
    }
}

/// The grids of a file, and its warnings. `variant` is what the caller will add to each grid.
#[pyfunction]
pub fn read_grids(
    name: String,
    next_chunk: &Bound<'_, PyAny>,
    layout: Layout,
    variant: Variant,
    encoding: Option<&str>,
    deadline: Deadline,
) -> PyResult<(Vec<Grid>, Vec<String>)> {
    let (size, boxes, symbols) = hints(layout)?;
    let mut reader = Reader::new().encoding(source::encoding(encoding)?);
    reader = size.into_iter().fold(reader, Reader::size);
    reader = boxes.into_iter().fold(reader, Reader::boxes);
    reader = symbols.into_iter().fold(reader, Reader::symbols);
    let (diagonals, regions, cages, _) = &variant;
    let map_size = regions.as_ref().map(|map| map.len().isqrt()).filter(|&size| size >= 2);
    reader = map_size.into_iter().fold(reader, Reader::expect_regions);
    reader = reader.expect_diagonals(*diagonals).expect_cages(!cages.is_empty());
    let change = move |rules| add(rules, variant.clone()).ok();
    let read = move |source| reader.read_expecting(&name, source, change);
    let file = source::read(next_chunk, deadline, read)?;
    let grids =
        file.puzzles.into_iter().map(|it| Grid { symbols: it.symbols().clone(), grid: it.grid });
    Ok((grids.collect(), file.warnings.iter().map(with_keywords).collect()))
}

fn hints(layout: Layout) -> PyResult<(Option<usize>, Option<Shape>, Option<Symbols>)> {
    let (size, boxes, symbols) = layout;
    if let Some(size) = size.filter(|&size| Shape::without_boxes(size).is_none()) {
        return Err(refused(format!("a grid has 2 to {} rows, not {size}", Shape::MAX_SIZE)));
    }
    let cause = || format!("a box has sides of 2 or more, and at most {} cells", Shape::MAX_SIZE);
    let boxes = boxes.map(|(rows, columns)| Shape::new(rows, columns).ok_or_else(cause));
    let symbols = symbols.map(|text| Symbols::parse(&text));
    Ok((size, boxes.transpose().map_err(refused)?, symbols.transpose().map_err(refused)?))
}

fn add(mut rules: Rules, variant: Variant) -> Result<Rules, RuleError> {
    let (diagonals, regions, cages, candidates) = variant;
    let cell = |(row, column)| Cell { row, column };
    if diagonals {
        rules = rules.with_diagonals();
    }
    if let Some(map) = regions {
        rules = rules.with_regions(&map)?;
    }
    for (sum, places) in cages {
        rules = rules.with_cage(sum, &Vec::from_iter(places.into_iter().map(cell)))?;
    }
    for (place, digits) in candidates {
        rules = rules.with_candidates(cell(place), &digits)?;
    }
    Ok(rules)
}
