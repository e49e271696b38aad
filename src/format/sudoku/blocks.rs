//! Cutting an unbroken block of rows into grids.
//!
//! That is plain, but for two things. A spreadsheet's empty row may belong to a grid or stand
//! between two. And where a row is lost, every later grid would be read one row off.

use super::layout::Layout;
use super::tally::{Found, Tally};
use crate::format::text::InputError;
use crate::sudoku::Grid;

/// The most empty rows between the grids of a spreadsheet.
const WIDEST_GAP: usize = 4;
/// So many clashing grids one after another suggest a lost row.
const CLASHING_STREAK: usize = 4;

pub struct Row {
    line: u64,
    digits: Result<Vec<u8>, InputError>,
    /// Not even a blank is written in it.
    void: bool,
}

impl Row {
    pub fn new(line: u64, digits: Vec<u8>, text: &[u8]) -> Self {
        let void = text.iter().all(|byte| b" \t,;|\"".contains(byte));
        Self { line, digits: Ok(digits), void }
    }

    pub fn damaged(line: u64, error: InputError) -> Self {
        Self { line, digits: Err(error), void: false }
    }

    pub fn is_void(&self) -> bool {
        self.void
    }

    /// Whether it may be no row of a grid at all.
    pub fn is_doubtful(&self) -> bool {
        self.void || self.could_be_header()
    }

    /// Whether it counts up, as the numbers above the columns do.
    fn could_be_header(&self) -> bool {
        self.digits.as_ref().is_ok_and(|row| row.windows(2).all(|pair| pair[0] + 1 == pair[1]))
    }
}

pub struct Block<'a> {
    rows: &'a [Row],
    layout: &'a Layout,
    size: usize,
}

/// The first rows of evenly spaced grids, and where the next would start.
struct Spacing {
    starts: Vec<usize>,
    next: usize,
}

impl<'a> Block<'a> {
    pub fn new(rows: &'a [Row], layout: &'a Layout) -> Self {
        Self { rows, layout, size: layout.shape.size() }
    }

    /// Whether the rows are whole grids without a fault or a clash.
    pub fn is_sound(&self) -> bool {
        let starts: Vec<_> = (0..self.rows.len()).step_by(self.size).collect();
        self.rows.len().is_multiple_of(self.size) && self.faults(&starts) == 0
    }

    /// Reports every puzzle of a block that has ended.
    pub fn resolve(&self, tally: &mut Tally) {
        let voids = self.rows.iter().filter(|row| row.void).count();
        if self.rows.len() == self.size && (voids < self.size || tally.puzzles == 0) {
            return self.report(0, tally);
        }
        let mut spacings = self.spacings(true);
        let fewest = spacings.iter().map(|spacing| spacing.starts.len()).min();
        spacings.retain(|spacing| Some(spacing.starts.len()) == fewest);
        match &self.soundest(spacings)[..] {
            [] if voids == 0 => self.resolve_uneven(tally),
            [] => (self.rows.split(|row| row.void))
                .for_each(|rows| Block::new(rows, self.layout).resolve(tally)),
            [first, rivals @ ..] => {
                let exact = first.starts.len() * self.size == self.rows.len();
                for (nth, &start) in first.starts.iter().enumerate() {
                    if exact || rivals.iter().all(|rival| rival.starts[nth] == start) {
                        self.report(start, tally);
                    } else {
                        let cause = "an empty row could be a margin or part of the grid; \
                                     write a blank such as `.` in the grid's row";
                        tally.damaged_at(self.rows[start].line, cause);
                    }
                }
            }
        }
    }

    /// Reports the first puzzles of a long block that goes on, and gives the rows they took.
    pub fn resolve_front(&self, tally: &mut Tally) -> usize {
        let held_back = 2 * CLASHING_STREAK * self.size;
        let front = Block::new(&self.rows[..self.rows.len() - held_back], self.layout);
        let spacing = front.soundest(front.spacings(false)).into_iter().next();
        let faults_before = |end: usize| {
            self.faults(&Vec::from_iter((1..=CLASHING_STREAK).map(|nth| end - nth * self.size)))
        };
        let end = match spacing {
            None => self.rows.iter().rposition(|row| row.void).map_or(self.rows.len(), |at| at + 1),
            Some(Spacing { starts, next }) => {
                let last = &starts[starts.len().saturating_sub(CLASHING_STREAK)..];
                let derailed = self.faults(last) == CLASHING_STREAK;
                let mut ends = self.rows.len() - self.size..self.rows.len();
                let Some(end) =
                    derailed.then(|| ends.find(|&end| faults_before(end) == 0)).flatten()
                else {
                    starts.into_iter().for_each(|start| self.report(start, tally));
                    return next;
                };
                end
            }
        };
        Block::new(&self.rows[..end], self.layout).resolve(tally);
        end
    }

    /// Every way to space grids evenly so that only void rows, and a header, are left over.
    fn spacings(&self, ended: bool) -> Vec<Spacing> {
        let rows = self.rows;
        let content_end = rows.iter().rposition(|row| !row.void).map_or(0, |last| last + 1);
        let voids = rows.iter().take_while(|row| row.void).count();
        let header = rows.get(voids).is_some_and(Row::could_be_header) && rows.len() > self.size;
        let space = |lead: usize, gap: usize| {
            let mut spacing = Spacing { starts: Vec::new(), next: lead };
            while spacing.next < content_end {
                let start = spacing.next;
                let Some(grid) = rows.get(start..start + self.size) else {
                    return (!ended).then_some(spacing);
                };
                spacing.starts.extend(grid.iter().any(|row| !row.void).then_some(start));
                spacing.next = start + self.size + gap;
                if !rows[start + self.size..].iter().take(gap).all(|row| row.void) {
                    return None;
                }
            }
            Some(spacing)
        };
        let leads = voids.saturating_sub(self.size - 1)..=voids + usize::from(header);
        let all = leads.flat_map(|lead| (0..=WIDEST_GAP).map(move |gap| (lead, gap)));
        all.filter_map(|(lead, gap)| space(lead, gap)).collect()
    }

    fn soundest(&self, mut spacings: Vec<Spacing>) -> Vec<Spacing> {
        spacings.dedup_by(|later, earlier| later.starts == earlier.starts);
        if spacings.len() > 1 {
            let fewest = spacings.iter().map(|spacing| self.faults(&spacing.starts)).min();
            spacings.retain(|spacing| Some(self.faults(&spacing.starts)) == fewest);
        }
        spacings
    }

    /// One grid has too few rows or too many. Those before it start at the top of the block and
    /// those after it end at the bottom, so it stands wherever that leaves the fewest clashes.
    fn resolve_uneven(&self, tally: &mut Tally) {
        let (length, size) = (self.rows.len(), self.size);
        let last_is_sound = self.rows.last().is_some_and(|row| row.digits.is_ok());
        let one_too_many = length % size == 1 && length > size && last_is_sound;
        let others = length / size - usize::from(one_too_many);
        let odd_rows = length - others * size;
        let starts = |odd: usize| -> Vec<_> {
            (0..others).map(|nth| nth * size + if nth < odd { 0 } else { odd_rows }).collect()
        };
        let faults: Vec<_> = (0..=others).map(|odd| self.faults(&starts(odd))).collect();
        let fewest = |count: &usize| Some(count) == faults.iter().min();
        let last = faults.iter().rposition(fewest).unwrap_or(others);
        let cut_off = last == others && odd_rows < size - 1;
        let first = faults.iter().position(fewest).filter(|_| !cut_off).unwrap_or(last);
        (0..first).for_each(|nth| self.report(nth * size, tally));
        for nth in first..=last {
            let (from, to) =
                (self.rows[first * size].line, self.rows[last * size + odd_rows - 1].line);
            let cause = match first == last {
                true => format!("the grid should have {size} rows, but has {odd_rows}"),
                false => format!("a row is missing or extra in lines {from} to {to}"),
            };
            tally.damaged_at(self.rows[nth * size].line, cause);
        }
        (last..others).for_each(|nth| self.report(nth * size + odd_rows, tally));
    }

    fn faults(&self, starts: &[usize]) -> usize {
        let is_sound = |start| self.grid(start).is_ok_and(|grid| grid.clash().is_none());
        starts.iter().filter(|&&start| !is_sound(start)).count()
    }

    fn grid(&self, start: usize) -> Result<Grid, &InputError> {
        let mut digits = Vec::with_capacity(self.size * self.size);
        for row in &self.rows[start..start + self.size] {
            digits.extend(row.digits.as_ref()?);
        }
        Ok(self.layout.grid(digits))
    }

    fn report(&self, start: usize, tally: &mut Tally) {
        tally.push(match self.grid(start) {
            Ok(grid) => Found::Puzzle(self.rows[start].line, grid),
            Err(error) => Found::Damaged(error.clone()),
        });
    }
}
