//! The sums that follow a map of cages.

use super::scanned::{Ahead, Look, More, Scanned};
use crate::format::sudoku::draft::Kind;
use crate::format::sudoku::map::Map;
use crate::format::sudoku::token::{self, Token};
use crate::format::sudoku::{cages, split};

/// The rules of a map, and the line after the last that was read for them.
pub struct Mapped {
    pub kinds: Vec<Kind>,
    pub end: usize,
}

/// `a=15 b=7`, `A: 15` or `cage a 15`. Numbers alone are such pairs only if a sign says so, or if
/// the line has just one.
fn labelled(line: &Scanned) -> Option<Vec<(Token, u32)>> {
    let is_filler =
        |word: &&[u8]| word.eq_ignore_ascii_case(b"cage") || matches!(*word, b"-" | b"->" | b">");
    let words = Vec::from_iter(split::words(&line.text).filter(|word| !is_filler(word)));
    let is_paired = words.len() == 2
        || line.text.iter().any(|byte| b"=:".contains(byte))
        || words.iter().any(|word| cages::number(word).is_none() && *word != b".");
    let pair = |pair: &[&[u8]]| {
        let label =
            Some(token::of(pair[0])).filter(|&it| it != token::STRANGER && it != token::BLANK)?;
        Some((label, cages::number(pair.get(1)?)?))
    };
    words.chunks(2).map(pair).collect::<Option<Vec<_>>>().filter(|it| is_paired && !it.is_empty())
}

/// Numbers, after any heading such as `sums:`. A blank is 0.
fn listed(line: &Scanned) -> Option<Vec<u32>> {
    let is_table = line.spans.iter().any(|span| span.is_empty());
    let mut words = match is_table {
        true => Vec::from_iter(line.spans.iter().map(|span| &line.text[span.clone()])),
        false => Vec::from_iter(split::words(&line.text)),
    };
    words.retain(|word| !word.eq_ignore_ascii_case(b"sums"));
    let sum = |word: &&[u8]| {
        cages::number(word)
            .filter(|_| word.len() <= 3)
            .or(matches!(*word, b"" | b"." | b"-").then_some(0))
    };
    words.iter().map(sum).collect::<Option<Vec<_>>>().filter(|sums| !sums.is_empty())
}

/// The map's regions or, with the sums from line `start` on, its cages.
pub fn read(ahead: Ahead, start: usize, map: Map) -> Result<Mapped, More> {
    if !map.is_of_cages() {
        return Ok(Mapped { kinds: vec![Kind::Regions(map)], end: start });
    }
    let names = map.names();
    let (mut pairs, mut sums, mut end, mut is_grid) = (Vec::new(), Vec::new(), start, false);
    let mut at = ahead.after_gaps(start)?;
    let is_heading =
        |line: &Scanned| line.look == Look::Words && !line.text.iter().any(u8::is_ascii_digit);
    if ahead.has(at, is_heading)? {
        at = ahead.after_gaps(at + 1)?;
    }
    while let Some(line) = ahead.get(at)? {
        match (labelled(line).filter(|_| sums.is_empty()), listed(line)) {
            (Some(more), _) => pairs.extend(more),
            (None, Some(more)) if pairs.is_empty() => {
                // A list has no blanks. A grid has them, or else repeats a sum in each cell.
                let repeats = |name| {
                    let mut own = map.positions(name).filter_map(|at| more.get(at));
                    own.next().is_none_or(|first| own.all(|other| other == first))
                };
                let is_first_row = sums.is_empty() && more.len() == map.size;
                is_grid |= more.contains(&0) || is_first_row && names.iter().all(|&it| repeats(it));
                sums.extend(more);
            }
            _ => break,
        }
        end = at + 1;
        if pairs.len().max(sums.len()) >= if is_grid { map.size.pow(2) } else { names.len() } {
            break;
        }
        at = ahead.after_gaps(end)?;
    }
    let cage = |&name: &Token| match Vec::from_iter(pairs.iter().filter(|it| it.0 == name))[..] {
        [&(_, sum)] => Ok(map.cage(name, sum)),
        _ => Err(format!("cage {} should have one sum", token::name(name))),
    };
    let cages = match pairs.iter().find(|(name, _)| !names.contains(name)) {
        _ if end == start => Ok(vec![Kind::Regions(map.clone())]),
        Some(&(name, _)) => Err(format!("the map has no cage {}", token::name(name))),
        None if pairs.is_empty() => map.cages(&sums),
        None => names.iter().map(cage).collect(),
    };
    Ok(Mapped { kinds: cages.unwrap_or_else(|cause| vec![Kind::Unreadable(cause)]), end })
}
