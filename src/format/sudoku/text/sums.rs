//! The sums that follow a map of cages.

use super::scanned::{Ahead, Look, Scanned};
use crate::format::sudoku::{RuleKind, StatedRule, cages, map, split};

/// Numbers, after any heading such as `sums:`. A blank is 0.
fn listed(line: &Scanned) -> Option<Vec<u32>> {
    let words = match line.spans.iter().any(|span| span.is_empty()) {
        true => Vec::from_iter(line.spans.iter().map(|span| &line.text[span.clone()])),
        false => Vec::from_iter(split::words(&line.text)),
    };
    let sum = |word: &[u8]| match word {
        b"" | b"." | b"-" => Some(0),
        _ => cages::number(word).filter(|_| word.len() <= 3),
    };
    let sums = words.into_iter().filter(|word| !word.eq_ignore_ascii_case(b"sums")).map(sum);
    sums.collect::<Option<Vec<_>>>().filter(|sums| !sums.is_empty())
}

/// If the last rule is a map of cages, and sums follow from line `start` on, puts the cages in its
/// place. Gives the line after the last that was used.
pub fn read(ahead: &Ahead, start: usize, rules: &mut Vec<StatedRule>) -> usize {
    let Some(&StatedRule { line: number, kind: RuleKind::Regions(ref map) }) = rules.last() else {
        return start;
    };
    if !map.is_of_cages() {
        return start;
    }
    let mut pairs = Vec::new();
    let mut sums = Vec::new();
    let mut end = start;
    let mut at = ahead.after_gaps(start);
    let mut wanted = map.names().len();
    if ahead.has(at, |it| it.look == Look::Words && !it.text.iter().any(u8::is_ascii_digit)) {
        at = ahead.after_gaps(at + 1);
    }
    while let Some(line) = ahead.get(at) {
        match (map::labelled_sums(&line.text).filter(|_| sums.is_empty()), listed(line)) {
            (Some(more), _) => pairs.extend(more),
            (None, Some(more)) if pairs.is_empty() => {
                // A list of sums has no blanks. A grid of sums has blanks, or else repeats a sum in
                // each cell of its cage.
                if more.contains(&0) || sums.is_empty() && map.could_start_with(&more) {
                    wanted = map.size.pow(2);
                }
                sums.extend(more);
            }
            _ => break,
        }
        end = at + 1;
        if pairs.len().max(sums.len()) >= wanted {
            break;
        }
        at = ahead.after_gaps(end);
    }
    if end > start {
        let cages = map.cages(if pairs.is_empty() { map.label(&sums) } else { Ok(pairs) });
        rules.pop();
        rules.extend(cages.into_iter().map(|kind| kind.at(number)));
    }
    end
}
