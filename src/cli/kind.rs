//! Which command or flag reads a file that another has refused.

use crate::format::checkpoint::MAGIC;
use crate::format::cover::{self, Format, Settings};
use crate::format::judge::pairs;
use crate::format::sudoku::{self, Entry, Hints};
use crate::format::text::{InputError, Lines};
use crate::format::tiling;
use dlx::Problem;
use std::io::Cursor;

/// What a file was taken for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// With the format that was asked for.
    Cover(Option<Format>),
    Sudoku,
    Tiling,
}

/// `error`, with advice if the file, which starts with `head`, is not of the kind `tried`.
pub fn explain(error: InputError, head: &[u8], tried: Kind) -> InputError {
    match advice(head, tried) {
        Some(advice) => error.and(advice),
        None => error,
    }
}

/// Tries the other readers on `head`, the strictest first.
pub fn advice(head: &[u8], tried: Kind) -> Option<&'static str> {
    let lines = || Lines::new("", Cursor::new(head.to_vec()));
    let as_cover = |format| {
        let read = cover::read(&mut lines(), Settings { format, ..Settings::default() });
        read.ok().map(|read| read.problem).filter(|problem| problem.options().len() > 0)
    };
    let is_tiling = || tiling::read(&mut lines()).is_ok_and(|parts| parts != Default::default());
    let is_pairs = || {
        pairs::Reader::new(lines())
            .next()
            .is_some_and(|case| case.is_ok_and(|case| case.board.is_ok()))
    };
    // A matrix with a slip in it is a list of sets too, but one that is mostly 0s and 1s.
    let is_sets = || {
        as_cover(Some(Format::Sets)).is_some_and(|sets| {
            let entries = || sets.options().flat_map(|option| sets.entries(option));
            let bits = entries().filter(|(item, _)| matches!(sets.item_name(*item), "0" | "1"));
            sets.options().len() > 1
                && (sets.items().len() > 3 || 2 * bits.count() <= entries().count())
        })
    };
    Some(match tried {
        _ if head.starts_with(MAGIC.as_bytes()) => "this is a checkpoint, for --checkpoint",
        _ if head.starts_with(b"{\"dlx_shard\"") => "this is a shard's record, for `dlx merge`",
        _ if tried != Kind::Tiling && is_tiling() => "this looks like a tiling, for `dlx tile`",
        Kind::Cover(format @ Some(_)) if as_cover(None).is_some() => {
            as_cover(format).is_none().then_some("it can be read without --format")?
        }
        Kind::Cover(None) if as_cover(None).is_some() => return None,
        // The lines of a drawing's frame are alike, and so pass for items and options.
        Kind::Sudoku | Kind::Tiling if as_cover(None).is_some_and(has_a_name) => {
            "this looks like a cover problem, for `dlx solve` or `dlx count`"
        }
        _ if tried != Kind::Sudoku && is_sudoku(lines()) => {
            "this looks like Sudoku, for `dlx sudoku`"
        }
        _ if head.contains(&b'-') && is_pairs() => {
            "this looks like a judge's file, for `dlx pairs`"
        }
        Kind::Cover(None | Some(Format::Knuth)) if is_sets() => {
            "if every line is a set, and none declares the items, say --format sets"
        }
        _ => return None,
    })
}

fn has_a_name(problem: Problem) -> bool {
    problem.items().any(|item| problem.item_name(item).contains(char::is_alphanumeric))
}

fn is_sudoku(lines: Lines) -> bool {
    let first = sudoku::Reader::new(lines, &Hints::default()).ok().and_then(|mut it| it.next());
    matches!(first, Some(Ok(Entry::Puzzle(puzzle))) if puzzle.grid.clash().is_none())
}
