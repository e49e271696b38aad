use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Half of the cells unmarked, anywhere; some of the others remember the lowest unused number.
fn boards() -> impl Strategy<Value = Board> {
    let marks = (1..=5_usize).prop_flat_map(|half| {
        let marks: Vec<_> = (0..4 * half * half).map(|step| step % 2 == 1).collect();
        (Just(2 * half), Just(marks).prop_shuffle(), any::<u128>())
    });
    marks.prop_map(|(size, marks, remembered)| {
        let mut cells = vec![Content::Unmarked; size * size];
        let mut unmarked = 0;
        let mut used = 0;
        for (step, marked) in marks.into_iter().enumerate() {
            let cell = &mut cells[step % size * size + step / size];
            if !marked {
                unmarked += 1;
            } else if used < unmarked && remembered >> step & 1 == 1 {
                used += 1;
                *cell = Content::Number(used);
            } else {
                *cell = Content::Forgotten;
            }
        }
        Board::new(size, cells).unwrap()
    })
}

/// Reads all of it, and checks that every complaint names a line.
fn read_to_the_end(bytes: &[u8]) {
    let mut reader = Cases::new(Lines::of(bytes));
    for case in reader.by_ref() {
        match case {
            Ok(case) => assert!(case.warnings().all(|warning| warning.line.is_some())),
            Err(error) => return assert!(error.line.is_some(), "{error}"),
        }
    }
    assert!(reader.finish().is_ok());
}

#[test]
fn a_minus_sign_after_they_seemed_lost_is_refused() {
    let cases = Vec::from_iter(Cases::new(Lines::of("2\n1 1\n0 0\n2\n0 -1\n-1 0\n0\n")));
    let [Ok(_), Err(error)] = &cases[..] else { panic!("expected a case and an error") };
    assert_eq!((error.line, error.column), (Some(5), Some(3)), "{error}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(2090),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_is_written_is_read_back(
        boards in prop::collection::vec(boards(), 0..4),
        line_end in prop::sample::select(&["\n", "\r\n", "\r", " \n\n", " ", "\t"]),
        minus in prop::sample::select(&["-", "−", "–"]),
        ending in prop::sample::select(&["", "0", "0\n"]),
    ) {
        let mut text = Vec::new();
        for board in &boards {
            writeln!(text, "{}", board.size())?;
            write_answer(&mut text, Some(board))?;
        }
        let text = (String::from_utf8(text)? + ending).replace('\n', line_end).replace('-', minus);
        let read = Cases::new(Lines::of(text)).map(|case| case?.board);
        prop_assert_eq!(read.collect::<Result<Vec<_>, _>>()?, boards);
    }

    #[test]
    fn no_bytes_cause_a_panic(bytes in any::<Vec<u8>>()) {
        read_to_the_end(&bytes);
    }

    #[test]
    fn no_numbers_cause_a_panic(text in "([24]\n((-1|-1|0|1|[0-9]|−[0-9]{0,22})[ \n]){3,17}){0,3}") {
        read_to_the_end(text.as_bytes());
    }
}
