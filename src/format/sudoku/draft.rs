//! A puzzle with all that was said about it, and the making of its entry.

use super::entry::{Doubt, Entry, Puzzle, SharedOrigin};
use super::marks::{self, Pencilmarks};
use super::{Map, Reader, Spelling, Symbols, Written, token};
use crate::format::text::{InputError, Message, Setting, message, quoted};
use crate::sudoku::{Cell, Grid, Rules, Shape};
use std::sync::Arc;

pub const SAMURAI: &str = "this looks like a samurai; overlapping grids are not supported";
pub const NO_SOLUTION: &str = "the second grid is no solution of the puzzle, and no map of regions";

/// A kind of Sudoku that words may name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NamedVariant {
    Diagonal,
    Killer,
    Jigsaw,
    /// Boxes of a stated form.
    Boxes,
    /// A puzzle that does without the usual boxes, such as a Futoshiki.
    Boxless,
    Other,
}

impl NamedVariant {
    /// Whether its rules come on top of the plain ones, and replace none of them.
    fn only_adds_rules(self) -> bool {
        matches!(self, Self::Diagonal | Self::Killer | Self::Other)
    }
}

/// Something that is said about a puzzle, on or from `line`.
#[derive(Clone, Debug)]
pub struct StatedRule {
    pub line: u64,
    pub kind: RuleKind,
}

impl StatedRule {
    /// The cells of a cage; none for any other rule.
    pub fn cells(&self) -> &[Cell] {
        if let RuleKind::Cage(_, cells) = &self.kind { cells } else { &[] }
    }

    pub fn fault(&self) -> Option<&Message> {
        if let RuleKind::Unreadable(cause) = &self.kind { Some(cause) } else { None }
    }
}

#[derive(Clone, Debug)]
pub enum RuleKind {
    Diagonal,
    Regions(Map),
    Cage(u32, Vec<Cell>),
    Candidates(Vec<Pencilmarks>),
    /// A finished grid, which must solve the puzzle.
    Solution(Written),
    /// These quoted words name a variant, so the puzzle must have its rules.
    Named(NamedVariant, String),
    /// The same in free text, where the words may mean something else.
    Title(NamedVariant, String),
    /// Why it cannot be read, which spoils the puzzle.
    Unreadable(Message),
}

impl RuleKind {
    pub fn unknown(text: &[u8]) -> Self {
        Self::Unreadable(message!(
            "{} may be a rule, and cannot be read; remove it if it is none. Only diagonals, \
             regions, pencilmarks and cages such as `cage 15 r1c1 r1c2` are supported",
            quoted(&String::from_utf8_lossy(text.trim_ascii()))
        ))
    }

    pub fn at(self, line: u64) -> StatedRule {
        StatedRule { line, kind: self }
    }
}

/// What takes one puzzle's place in the output.
pub struct PuzzleDraft {
    pub line: u64,
    pub grid: Result<Written, Box<InputError>>,
    pub rules: Vec<StatedRule>,
}

impl PuzzleDraft {
    pub fn new(line: u64, grid: Written) -> Self {
        Self { line, grid: Ok(grid), rules: Vec::new() }
    }

    pub fn with(mut self, kinds: impl IntoIterator<Item = RuleKind>) -> Self {
        self.rules.extend(kinds.into_iter().map(|kind| kind.at(self.line)));
        self
    }

    pub fn damaged(fault: InputError) -> Self {
        Self { line: fault.line.unwrap_or_default(), grid: Err(Box::new(fault)), rules: Vec::new() }
    }
}

/// Makes the entries of one file's drafts.
#[derive(Default)]
pub struct Finisher {
    file: Arc<str>,
    pub settings: Reader,
    /// The symbols that the file has used so far. They settle what a later puzzle leaves open.
    origins: Vec<Arc<SharedOrigin>>,
}

impl Finisher {
    pub fn new(file: &Arc<str>, settings: &Reader) -> Self {
        Self { file: Arc::clone(file), settings: settings.clone(), origins: Vec::new() }
    }

    #[cold]
    pub fn fault(&self, line: u64, cause: impl Into<Message>) -> InputError {
        InputError::new(Arc::clone(&self.file), cause).at_line(line)
    }

    #[inline]
    pub fn entry(&mut self, draft: PuzzleDraft) -> Entry {
        self.puzzle(draft).unwrap_or_else(Entry::Damaged)
    }

    #[inline]
    fn puzzle(
        &mut self,
        PuzzleDraft { line, grid, mut rules }: PuzzleDraft,
    ) -> Result<Entry, InputError> {
        let mut written = grid.map_err(|fault| *fault)?;
        rules.extend(written.marks.take().map(|cells| RuleKind::Candidates(cells).at(line)));
        let size = written.size;
        let drawn = written.boxes;
        let (digits, origin) = self.digits(written).map_err(|cause| self.fault(line, cause))?;
        let shape =
            drawn.filter(|_| self.settings.boxes.is_none()).unwrap_or(self.settings.shape(size));
        let is_shown = drawn.or(self.settings.boxes).is_some();
        let boxes_assumed = !is_shown && shape.box_rows() != shape.box_columns();
        let mut all = Rules::new(shape);
        for rule in &rules {
            all = add(all, &rule.kind).map_err(|cause| self.fault(rule.line, cause))?;
        }
        let grid = Grid::with_rules(all, digits).map_err(|why| self.fault(line, why))?;
        let puzzle = Puzzle { grid, line, origin, boxes_assumed };
        let mut doubt = None;
        for rule in &rules {
            let Err(cause) = self.check(&puzzle, &rule.kind) else { continue };
            let fault = self.fault(rule.line, cause);
            match rule.kind {
                RuleKind::Title(variant, _) if variant.only_adds_rules() => {
                    doubt.get_or_insert(fault)
                }
                _ => return Err(fault),
            };
        }
        if !self.settings.expects(size) && puzzle.grid.rules().regions().is_none() {
            let cause = message!(
                "a grid of size {} needs a map of regions, or {}",
                size,
                Setting::Size.is(size)
            );
            return Err(self.fault(line, if size == 21 { SAMURAI.into() } else { cause }));
        }
        Ok(match doubt {
            Some(fault) => Entry::Doubtful(Box::new(Doubt { puzzle, fault })),
            None => Entry::Puzzle(puzzle),
        })
    }

    #[inline]
    fn digits(&mut self, written: Written) -> Result<(Vec<u8>, Arc<SharedOrigin>), Message> {
        let size = written.size;
        let cells = &written.cells;
        self.settings.check_size(size)?;
        if written.spelling == Spelling::Digits {
            let is_usual = |it: &Symbols| size == 9 && it.size() == 9 && it.digit(b'1') == Some(1);
            if let Some(origin) = self.origins.iter().find(|origin| is_usual(&origin.symbols)) {
                return Ok((written.cells, Arc::clone(origin)));
            }
            let symbols = self.settings.symbols.clone().unwrap_or(Symbols::characters('1', size));
            return Ok((written.cells, self.origin(symbols)));
        }
        // Beside another blank, a large grid's `0` may be a symbol, whatever it was before.
        let is_open = size > 9 && cells.contains(&b'0') && cells.contains(&token::BLANK);
        let known = self.origins.iter().filter(|origin| origin.symbols.size() == size);
        let mut known = known.filter(|it| !is_open || it.symbols.digit(b'0') != Some(0));
        if let Some(read) = known.find_map(|it| Some((it.symbols.digits(cells)?, Arc::clone(it)))) {
            return Ok(read);
        }
        let symbols = self.settings.symbols.clone().map_or_else(|| written.symbols(), Ok)?;
        let Some(digits) = symbols.digits(cells) else {
            let stranger = cells.iter().find(|&&cell| symbols.digit(cell).is_none());
            let shown = quoted(&token::name(*stranger.unwrap_or(&token::STRANGER)));
            return Err(written.stranger_fault(&shown, &self.settings).into());
        };
        Ok((digits, self.origin(symbols)))
    }

    fn origin(&mut self, symbols: Symbols) -> Arc<SharedOrigin> {
        let known = self.origins.iter().find(|origin| origin.symbols == symbols).cloned();
        known.unwrap_or_else(|| {
            let origin = Arc::new(SharedOrigin { file: Arc::clone(&self.file), symbols });
            self.origins.push(Arc::clone(&origin));
            origin
        })
    }

    /// Checks what can only be checked once the puzzle has all its rules.
    fn check(&self, puzzle: &Puzzle, kind: &RuleKind) -> Result<(), Message> {
        let rules = puzzle.grid.rules();
        let settings = &self.settings;
        let (variant, words) = match kind {
            RuleKind::Solution(grid) if !self.solves(grid, puzzle) => {
                return Err(NO_SOLUTION.into());
            }
            RuleKind::Named(variant, words) | RuleKind::Title(variant, words) => (variant, words),
            _ => return Ok(()),
        };
        let lack = match variant {
            NamedVariant::Diagonal if !rules.has_diagonals() && !settings.diagonal => {
                message!("a diagonal Sudoku; say {}", Setting::Diagonal)
            }
            NamedVariant::Killer if rules.cages().is_empty() && !settings.cages => {
                "a killer, but it has no cages; add them".into()
            }
            NamedVariant::Jigsaw if rules.regions().is_none() && settings.map_size.is_none() => {
                message!("a jigsaw, but it has no map; add one, or say {}", Setting::Regions)
            }
            NamedVariant::Boxes if puzzle.boxes_assumed() && settings.map_size.is_none() => {
                message!("boxes, which could lie either way; say {}", Setting::Boxes)
            }
            NamedVariant::Boxless | NamedVariant::Other => "a variant that is not supported".into(),
            _ => return Ok(()),
        };
        Err(message!("{} names {}. If the puzzle is a plain one, remove those words", words, lack))
    }

    fn solves(&self, solution: &Written, puzzle: &Puzzle) -> bool {
        let shape = puzzle.grid.shape();
        let givens = puzzle.grid.digits();
        let Some(digits) = puzzle.symbols().digits(&solution.cells) else { return false };
        let fits = |rules: Option<Rules>| {
            let grid = rules.and_then(|rules| Grid::with_rules(rules, &digits[..]).ok());
            grid.is_some_and(|grid| grid.clash().is_none())
        };
        // The caller's regions are added later, and boxes that were only assumed may lie either
        // way.
        let other_shape = match self.settings.map_size {
            Some(size) => Shape::without_boxes(size),
            None => {
                Shape::new(shape.box_columns(), shape.box_rows()).filter(|_| puzzle.boxes_assumed())
            }
        };
        givens.iter().zip(&digits).all(|(&given, &digit)| digit > 0 && [0, digit].contains(&given))
            && (fits(Some(puzzle.grid.rules().clone())) || fits(other_shape.map(Rules::new)))
    }
}

fn add(rules: Rules, kind: &RuleKind) -> Result<Rules, Message> {
    match kind {
        RuleKind::Diagonal => Ok(rules.with_diagonals()),
        RuleKind::Regions(map) => Ok(map.add_to(rules)?),
        RuleKind::Cage(sum, cells) => Ok(rules.with_cage(*sum, cells)?),
        RuleKind::Candidates(cells) => Ok(marks::add_to(rules, cells)?),
        RuleKind::Unreadable(cause) => Err(cause.clone()),
        RuleKind::Solution(_) | RuleKind::Named(..) | RuleKind::Title(..) => Ok(rules),
    }
}
