//! Seeded properties: what is written is read back, and no bytes cause a panic.

use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(81);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Up to three puzzles of one shape. Each gives every digit, and has a blank beside the first.
fn puzzles() -> impl Strategy<Value = Vec<Grid>> {
    prop::sample::select(vec![4, 6, 8, 9, 12, 16, 25]).prop_flat_map(|size| {
        let shape = Shape::of_size(size).unwrap();
        let puzzle = move |kept: Vec<bool>| {
            let keeps = |cell| cell < size || cell > size && kept[cell];
            let digits = solved(shape).into_iter().enumerate();
            let digits = digits.map(|(cell, digit)| if keeps(cell) { digit } else { 0 });
            Grid::new(shape, digits.collect::<Vec<_>>()).unwrap()
        };
        let kept = prop::collection::vec(any::<bool>(), size * size);
        prop::collection::vec(kept.prop_map(puzzle), 1..=3)
    })
}

fn symbols(set: usize, size: usize) -> Symbols {
    match set {
        0 => Symbols::numbers(size),
        1 => Symbols::characters('A', size),
        2 => Symbols::characters('A', size).in_lower_case(),
        3 if size > 9 => Symbols::characters('0', size),
        _ => Symbols::characters('1', size),
    }
}

fn write(style: usize, grid: &Grid, symbols: &Symbols) -> Vec<u8> {
    let mut text = Vec::new();
    let mut write_rows = |separator: &str, blank: &str| {
        for row in grid.rows() {
            let cells = row.iter().map(|&d| if d == 0 { blank } else { symbols.name(d) });
            text.extend((cells.collect::<Vec<_>>().join(separator) + "\n").bytes());
        }
    };
    match style {
        0 => write_rows(" ", "."),
        1 => write_rows(";", ""),
        2 => write_rows("\t", ""),
        3 if !symbols.need_separating() => write_rows("", "-"),
        6 => {
            let cell = |&digit: &u8| (digit > 0).then(|| symbols.name(digit));
            let rows: Vec<Vec<_>> = grid.rows().map(|row| row.iter().map(cell).collect()).collect();
            serde_json::to_writer_pretty(&mut text, &serde_json::json!({ "grid": rows })).unwrap();
        }
        4 => write_boxed(&mut text, grid, symbols),
        _ => write_line(&mut text, grid, symbols),
    }
    text.push(b'\n');
    text
}

fn text_of(grids: &[Grid], set: usize, style: usize) -> Vec<u8> {
    let symbols = symbols(set, grids[0].shape().size());
    grids.iter().flat_map(|grid| write(style, grid, &symbols)).collect()
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn writing_then_reading_gives_the_puzzles_back(
        grids in puzzles(), set in 0..5_usize, style in 0..7_usize,
    ) {
        let reader = Entries::new(Lines::of(text_of(&grids, set, style)), &Reader::default())?;
        let mut found = Vec::new();
        for entry in reader {
            let puzzle = match entry? { Entry::Puzzle(puzzle) => puzzle, other => panic!("{other:?}") };
            let written = symbols(set, grids[0].shape().size());
            prop_assert_eq!(puzzle.symbols().span(), written.span());
            found.push(puzzle.grid);
        }
        prop_assert_eq!(found, grids);
    }

    #[test]
    fn damage_never_panics_and_always_gets_an_answer(
        grids in puzzles(), set in 0..5_usize, style in 0..7_usize,
        edits in prop::collection::vec(
            (any::<prop::sample::Index>(), 0..30_usize, "[0-9.,;|# \t\nA-Gx…é\\[\\]{}\":+-]{0,3}"), 1..6,
        ),
    ) {
        let mut text = text_of(&grids, set, style);
        for (place, removed, inserted) in edits {
            let start = place.index(text.len() + 1);
            text.splice(start..text.len().min(start + removed), inserted.bytes());
        }
        prop_assert!(!read(text).is_empty());
    }

    #[test]
    fn no_bytes_panic(bytes in prop::collection::vec(any::<u8>(), 0..300)) {
        prop_assert!(!read(bytes).is_empty());
    }
}
