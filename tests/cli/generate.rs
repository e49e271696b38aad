//! `dlx generate pairs` and `dlx generate egyptian`

use crate::pairs_oracle::Scan;
use crate::support::dlx;
use std::collections::BTreeSet;

fn generate(args: &str) -> String {
    dlx(&format!("generate {args}")).run().code(0).quiet().stdout
}

/// The boards of a file, which must be laid out as the judge's are.
fn scans(file: &str) -> Vec<Scan> {
    let mut numbers = file.split_whitespace().map(|word| word.parse::<i32>().unwrap());
    let mut scans = Vec::new();
    while let size @ 1.. = numbers.next().unwrap() as usize {
        let rows: Vec<_> = numbers.by_ref().take(size * size).collect();
        scans.push(Scan((0..size * size).map(|at| rows[at % size * size + at / size]).collect()));
    }
    assert_eq!(scans.iter().map(Scan::input).collect::<String>() + "0\n", file);
    scans
}

#[test]
fn boards_are_valid_and_get_the_oracle_s_answers() {
    for (flags, count, sizes) in [
        ("-n 100 --seed 1", 100, (2..=20).step_by(2).collect()),
        ("--size 2 --seed 2", 30, BTreeSet::from([2])),
        ("-n 15 --size 26 --seed 3", 15, BTreeSet::from([26])),
    ] {
        let file = generate(&format!("pairs {flags}"));
        let scans = scans(&file);
        assert_eq!(scans.len(), count);
        assert_eq!(BTreeSet::from_iter(scans.iter().map(|scan| scan.0.len().isqrt())), sizes);
        let answers: String = scans.iter().map(Scan::output).collect();
        // A board that no encoding could give would get a warning.
        dlx("pairs").stdin(file).run().code(0).stdout(&answers).quiet();
    }
}

#[test]
fn the_first_boards_are_the_hard_cases() {
    for seed in 0..5 {
        let scans = scans(&generate(&format!("pairs -n 6 --seed {seed}")));
        for Scan(cells) in &scans[..4] {
            assert!(cells.len() == 400 && cells.iter().all(|&cell| cell <= 0));
        }
        let fits: Vec<_> = scans.iter().map(|scan| scan.output() != "-1\n\n").collect();
        assert_eq!(fits, [true, false, true, true, true, false]);
        let crowd = |scan: &Scan| scan.0.iter().take_while(|&&cell| cell == -1).count();
        assert!(crowd(&scans[1]) >= 100 && crowd(&scans[2]) >= 100 && crowd(&scans[3]) == 200);
        let deduced = format!("{}", crowd(&scans[2]) + 1);
        assert!(scans[2].output().split_whitespace().any(|number| number == deduced));
    }
}

/// The row, the column and the box of a cell, numbered from 0 to 26.
fn units(cell: usize) -> [usize; 3] {
    [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3]
}

/// The solutions of a square whose givens do not clash, up to 2, by plain backtracking.
fn solutions(square: &mut [u8]) -> usize {
    let Some(cell) = square.iter().position(|&digit| digit == 0) else { return 1 };
    let mut found = 0;
    for digit in 1..=9 {
        square[cell] = digit;
        if found < 2 && !clashes(square, cell) {
            found += solutions(square);
        }
    }
    square[cell] = 0;
    found.min(2)
}

fn clashes(square: &[u8], cell: usize) -> bool {
    let sees = |other| units(other).iter().any(|unit| units(cell).contains(unit));
    (0..81).any(|other| square[other] == square[cell] && other != cell && sees(other))
}

#[test]
fn squares_keep_the_contest_s_promises() {
    let file = generate("egyptian -n 20 --seed 4");
    let (count, rows) = file.split_once('\n').unwrap();
    assert!(count == "20" && rows.lines().all(|row| row.split(' ').count() == 9));
    let mut digits: Vec<u8> = rows.split_whitespace().map(|word| word.parse().unwrap()).collect();
    assert_eq!(digits.len(), 20 * 81);
    assert_eq!(BTreeSet::from_iter(digits.chunks(81)).len(), 20);
    let mut found = Vec::new();
    for square in digits.chunks_mut(81) {
        let givens: Vec<_> = (0..81).filter(|&cell| square[cell] != 0).collect();
        let in_unit = |unit| givens.iter().filter(|&&cell| units(cell).contains(&unit)).count();
        assert!((0..27).all(|unit| in_unit(unit) >= 4), "{square:?}");
        assert!(!givens.iter().any(|&cell| clashes(square, cell)), "{square:?}");
        found.push((givens.len(), solutions(square)));
    }
    assert!(found.iter().all(|&(_, solutions)| solutions > 0), "{found:?}");
    assert_eq!((found[0].0, found[1], found[3]), (36, (36, 2), (81, 1)));
    assert!([2, 4, 6, 8].iter().all(|&unique| found[unique].1 == 1), "{found:?}");
    dlx("egyptian").stdin(file).run().code(0).quiet();
}

#[test]
fn a_seed_fixes_the_file_and_a_new_one_is_named() {
    for problem in ["pairs -n 5", "egyptian -n 2"] {
        let ran = dlx(&format!("generate {problem}")).run().code(0);
        let seed: u64 = ran.stderr.split(' ').find_map(|word| word.parse().ok()).unwrap();
        assert_eq!(generate(&format!("{problem} --seed {seed}")), ran.stdout);
        assert_ne!(generate(&format!("{problem} --seed {}", seed + 1)), ran.stdout);
    }
}

#[test]
fn a_size_that_the_problem_lacks_is_refused() {
    for (args, cause) in [
        ("pairs --size 7", "an even number from 2 to 64, not 7"),
        ("pairs --size 0", "not 0"),
        ("pairs --size 66", "not 66"),
        ("egyptian --size 16", "9 rows, not 16"),
        ("egyptian -n 0", "-n"),
    ] {
        dlx(&format!("generate {args}")).run().code(2).stdout("").stderr_has(&[cause]);
    }
}
