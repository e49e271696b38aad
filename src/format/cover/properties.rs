use super::tests::{outline, read_with};
use super::*;
use crate::cover::WhatIf;
use crate::format::cover_file::Writer;
use crate::format::knuth;
use dlx::Problem;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeSet;

/// For each primary item its bounds, and for each option its cost and what it does to each item.
type Draft = (Vec<(u32, u32)>, Vec<(u64, Vec<u8>)>);

fn drafts() -> impl Strategy<Value = Draft> {
    (vec((0..3u32, 1..3u32), 1..4), vec((0..50u64, vec(0..6u8, 6)), 0..9))
}

fn build((bounds, options): &Draft, prefix: &str) -> Problem {
    let mut builder = Problem::builder();
    let items: Vec<_> = (0..6)
        .map(|i| match bounds.get(i) {
            Some(&(a, b)) => builder.primary_times(format!("{prefix}p{i}"), a.min(b)..=a.max(b)),
            None => builder.secondary(format!("{prefix}s{i}")),
        })
        .collect();
    for (cost, uses) in options {
        let colours = [3, 4, 5].map(|colour| builder.colour(format!("{prefix}{colour}")));
        let mut option = builder.option().item(items[uses[0] as usize % bounds.len()]).cost(*cost);
        for (&item, &usage) in items.iter().zip(uses).skip(bounds.len()) {
            option = match usage {
                0 | 1 => option,
                2 => option.item(item),
                _ => option.coloured(item, colours[usage as usize - 3]),
            };
        }
        option.add().unwrap();
    }
    builder.build().unwrap()
}

fn written(problem: &Problem, taken: &[dlx::OptionId]) -> Problem {
    let mut text = Vec::new();
    let what_if = WhatIf { taken: taken.to_vec(), ruled_out: Vec::new() };
    knuth::write(&mut text, &Writer::new(problem), &what_if, knuth::WrittenCosts::Given).unwrap();
    read_with(text, &Reader::new()).unwrap().problem
}

#[test]
fn more_colours_than_characters_are_still_told_apart() {
    let options = (0..200).map(|n| format!("a x:shade{n}\nb x:shade{n}\n"));
    let text = format!("a b | x\n{}a x\n", options.collect::<String>());
    let problem = written(&read_with(text, &Reader::new()).unwrap().problem, &[]);
    assert_eq!((problem.items().len(), problem.count()), (4, 200u32.into()));
}

#[test]
fn the_objective_of_a_problem_without_costs_can_be_written() {
    let problem = read_with("a b\na\nb a\n", &Reader::new()).unwrap().problem;
    let mut text = Vec::new();
    let file = Writer::new(&problem);
    assert_eq!(
        knuth::write(&mut text, &file, &WhatIf::default(), knuth::WrittenCosts::Always).unwrap(),
        None
    );
    assert!(text.ends_with(b"a b\na |1\nb a |1\n"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn writing_then_reading_gives_the_problem_back(draft in drafts()) {
        let problem = build(&draft, "");
        prop_assert_eq!(outline(&written(&problem, &[])), outline(&problem));
    }

    #[test]
    fn renaming_and_givens_keep_the_solutions(draft in drafts(), given in 0..12usize) {
        let problem = build(&draft, "a long: name|");
        let taken = Vec::from_iter(problem.option(given));
        let solutions = |problem: &Problem| {
            let mut all: Vec<_> = problem.solutions().map(|s| (s.options().to_vec(), s.cost())).collect();
            all.sort();
            all
        };
        let mut expected = solutions(&problem);
        expected.retain(|(options, _)| taken.iter().all(|option| options.contains(option)));
        let again = written(&problem, &taken);
        prop_assert!(again.items().all(|item| again.item_name(item).len() <= 8));
        prop_assert_eq!(solutions(&again), expected);
    }

    #[test]
    fn a_matrix_is_read_as_it_was_written(
        rows in (1..6usize).prop_flat_map(|width| vec(vec(any::<bool>(), width), 1..6)),
        separator in prop::sample::select(&[",", ";", "\t", " ", ", "][..]),
        bits in prop::sample::select(&[["0", "1"], ["0.0", "1.0"], ["False", "True"]][..]),
        (header, labels) in any::<(bool, bool)>(),
    ) {
        let name = |column: usize| format!("{}{}", if header { "c" } else { "" }, column + 1);
        let names: Vec<_> = (0..rows[0].len()).map(name).collect();
        let corner = if labels { "name".to_owned() + separator } else { String::new() };
        let mut text = if header { corner + &names.join(separator) + "\n" } else { String::new() };
        let mut expected = names.join(" ");
        for (number, row) in rows.iter().enumerate() {
            let label = labels.then(|| format!("row{number}"));
            let cells = label.into_iter().chain(row.iter().map(|&bit| bits[bit as usize].into()));
            text += &(cells.collect::<Vec<_>>().join(separator) + "\n");
            let ones = names.iter().zip(row).filter(|(_, bit)| **bit).map(|(name, _)| &**name);
            expected += &format!(" / {}", ones.collect::<Vec<_>>().join(" "));
        }
        // A first row that pandas could have written as a header needs the flag.
        let header = matches!(rows[0][..], [false] | [false, true]).then_some(header);
        let settings = &Reader { format: Some(Format::Matrix), header, ..Reader::new() };
        prop_assert_eq!(outline(&read_with(&text, settings).unwrap().problem), expected, "{}", text);
    }

    #[test]
    fn every_dialect_gives_the_same_options(
        sets in vec(prop::collection::btree_set(1..=5usize, 1..5), 0..7),
    ) {
        // Sets of one item leave no item unused, and no first line that could declare the rest.
        let singles = (1..=5).map(|item| [item].into());
        let sets: Vec<BTreeSet<_>> = singles.chain(sets).collect();
        let list = |start: &str, end: &str| -> String {
            let words = |set: &BTreeSet<usize>| {
                Vec::from_iter(set.iter().map(usize::to_string)).join(" ")
            };
            sets.iter().map(|set| format!("{start}{}{end}\n", words(set))).collect()
        };
        let block = |columns: std::ops::RangeInclusive<usize>| -> String {
            let rows = sets.iter().flat_map(|set| {
                columns.clone().map(|at| if set.contains(&at) { " 1" } else { " 0" }).chain(["\n"])
            });
            rows.collect()
        };
        let count = sets.len();
        let plain = list("", "");
        let expected = outline(&read_with(format!("1 2 3 4 5\n{plain}"), &Reader::new())?.problem);
        for (format, text) in [
            (None, format!("1 2 3 4 5 // items\n{}", list("", " // an option"))),
            (None, format!("5 {count}\n1 2 3 4 5\n{plain}")),
            (None, format!("< 1 2 3 4 5 >\n{}", list("", ";"))),
            (None, format!("{count} 5\n{}", block(1..=5))),
            (None, format!("A =\nColumns 1 through 3:\n{}Columns 4 and 5:\n{}", block(1..=3), block(4..=5))),
            (Some(Format::Indices), format!("5\n{plain}")),
            (None, format!("p ec 5 {count}\n{}", list("s ", ""))),
            (None, format!("p xcc 5 0\n{}", list("", " 0"))),
            (Some(Format::Sets), list("S = {", "}")),
        ] {
            let read = read_with(&text, &Reader { format, ..Reader::new() })?;
            prop_assert_eq!(outline(&read.problem), &*expected, "{}", text);
        }
    }

    #[test]
    fn a_file_is_read_alike_whole_and_in_pieces(
        text in r"(3( 2)?\n|a b( //)?\n|,a,b\n|p ec 3\n|)(([01][ ,]){2}[01]\r?\n|[ab]\n|[1-3]\n){0,60}",
        cuts in vec(any::<prop::sample::Index>(), 1..6),
    ) {
        let mut ends: Vec<_> = cuts.iter().map(|cut| cut.index(text.len() + 1)).collect();
        ends.extend([0, text.len()]);
        ends.sort_unstable();
        ends.dedup();
        let pieces: Vec<_> = ends.windows(2).map(|pair| &text[pair[0]..pair[1]]).collect();
        for format in [None, Some(Format::Sets)] {
            let result = |mut lines| {
                let file = read(&mut lines, &Reader { format, ..Reader::new() });
                file.map(|file| (outline(&file.problem), file.warnings.first))
            };
            prop_assert_eq!(result(Lines::in_bursts(&pieces)), result(Lines::of(&text)));
        }
    }

    #[test]
    fn any_bytes_give_a_problem_or_a_named_fault(
        bytes in prop_oneof![
            vec(any::<u8>(), 0..60),
            r"(p ec 3\n|p xcc 2 1\n|3( 2)?\n|< ?a b ?>|A =\n|sep=.\n|(id)?,a,b\n|a //b? ?)(([0-3ab]|-1|\$2|//|# |\\|Column [12]|\[0:1\])[ ,;:\n]){0,12}"
                .prop_map(String::into_bytes),
            "([01ab,; \t\n]{0,6}[|:#\"2.é\r/]?){0,12}".prop_map(String::into_bytes),
        ],
    ) {
        let formats = [None, Some(Format::Knuth), Some(Format::Matrix), Some(Format::Sets)];
        let priced = ["a", "1", "2"].map(|column| (None, Some(column)));
        for (format, cost_column) in formats.map(|format| (format, None)).into_iter().chain(priced) {
            let settings = &Reader { format, cost_column: cost_column.map(String::from), ..Reader::new() };
            match read_with(&bytes, settings) {
                Ok(CoverFile { problem, texts, .. }) => {
                    prop_assert!(problem.options().all(|option| !texts.get(option).is_empty()));
                }
                Err(error) => prop_assert!(!error.cause.is_empty() && error.line != Some(0)),
            }
        }
    }
}
