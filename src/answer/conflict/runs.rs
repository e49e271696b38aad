//! Long lists of names, shortened: `d0E to d27E` stands for 28 of them.

use std::collections::BTreeMap;
use std::ops::Range;

/// A run of fewer names is written out.
const SHORTEST_RUN: usize = 4;
/// The most names and runs in one list.
const MOST_PIECES: usize = 24;

/// The names with commas between them. If the list is cut short, it says how many are left out.
pub fn shorten(names: &[String]) -> String {
    // `n3d7` may count up in either of its numbers.
    let [by_last, by_first] = [last_number, first_number].map(|number| pieces(names, number));
    let pieces = if by_first.len() < by_last.len() { by_first } else { by_last };
    let mut shown: Vec<_> = (pieces.iter().take(MOST_PIECES))
        .map(|piece| match piece[..] {
            [first, .., last] => format!("{} to {}", names[first], names[last]),
            _ => names[piece[0]].clone(),
        })
        .collect();
    if let left @ 1.. = pieces.iter().skip(MOST_PIECES).map(Vec::len).sum::<usize>() {
        shown.push(format!("and {left} more"));
    }
    shown.join(", ")
}

/// The places of the names, in runs whose `number` counts up, or alone.
fn pieces(names: &[String], number: fn(&str) -> Option<Range<usize>>) -> Vec<Vec<usize>> {
    let (mut pieces, mut families) = (Vec::new(), BTreeMap::<_, Vec<(u64, usize)>>::new());
    for (place, name) in names.iter().enumerate() {
        match number(name).and_then(|span| Some((name[span.clone()].parse().ok()?, span))) {
            Some((value, span)) => {
                let family = (&name[..span.start], &name[span.end..]);
                families.entry(family).or_default().push((value, place));
            }
            None => pieces.push(vec![place]),
        }
    }
    for mut family in families.into_values() {
        family.sort_unstable();
        for run in family.chunk_by(|one, next| next.0 - one.0 == 1) {
            let places = run.iter().map(|&(_, place)| place);
            match run.len() {
                SHORTEST_RUN.. => pieces.push(places.collect()),
                _ => pieces.extend(places.map(|place| vec![place])),
            }
        }
    }
    pieces.sort_unstable();
    pieces
}

fn first_number(name: &str) -> Option<Range<usize>> {
    let start = name.find(|letter: char| letter.is_ascii_digit())?;
    Some(start..start + name[start..].bytes().take_while(u8::is_ascii_digit).count())
}

fn last_number(name: &str) -> Option<Range<usize>> {
    let end = name.rfind(|letter: char| letter.is_ascii_digit())? + 1;
    Some(end - name[..end].bytes().rev().take_while(u8::is_ascii_digit).count()..end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_that_count_up_without_a_gap_are_run_together() {
        for (names, expected) in [
            ("d0E d0L d1E d1L d2E d2L d3E d3L", "d0E to d3E, d0L to d3L"),
            ("n1 n2 n3 é n5 n6 n7 n8 n10", "n1, n2, n3, é, n5 to n8, n10"),
            ("n0d3 n1d3 n2d3 n3d3", "n0d3 to n3d3"),
            ("n3d8 n3d9 n3d10 n3d11", "n3d8 to n3d11"),
            ("1 01 2 3 99999999999999999999999", "1, 01, 2, 3, 99999999999999999999999"),
        ] {
            assert_eq!(shorten(&Vec::from_iter(names.split(' ').map(str::to_owned))), expected);
        }
    }

    #[test]
    fn a_list_that_is_cut_short_says_by_how_many() {
        let names: Vec<_> = (0..30).map(|n| format!("n{}", 2 * n)).collect();
        let list = shorten(&names);
        assert!(list.ends_with("n46, and 6 more"), "{list}");
    }
}
