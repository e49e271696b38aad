//! LP and MPS files against brute force, and problems that are written as LP and read back.

use super::doubts::under;
use super::*;
use dlx::{Decimal, Sense};
use fastrand::Rng;

/// Each solution's own options, with its total.
fn totals(file: &CoverFile, own: usize) -> Vec<(Vec<usize>, Decimal)> {
    let objective = file.objective(file.sense()).unwrap();
    let describe = |solution: dlx::Solution| {
        let options = solution.options().iter().map(|it| it.index()).filter(|&it| it < own);
        (options.collect(), objective.total(solution.cost()))
    };
    let mut all = Vec::from_iter(objective.problem().solutions().map(describe));
    all.sort();
    all
}

#[test]
fn random_programs_have_the_solutions_that_brute_force_finds() {
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let (count, rows, places) = (random.usize(1..6), random.usize(0..4), random.u32(0..2));
        let mut numbers =
            |count| Vec::from_iter((0..count).map(|_| Decimal::new(random.i64(-4..6), places)));
        // Each has a coefficient for each variable, and then its constant or its two limits.
        let (costs, rows) =
            (numbers(count + 1), Vec::from_iter((0..rows).map(|_| numbers(count + 2))));
        let kinds =
            Vec::from_iter(rows.iter().map(|_| random.choice(["L", "G", "E", "R"]).unwrap()));
        let (sense, fixed) = (random.choice(["min", "max"]).unwrap(), random.u8(0..6));

        let sum = |row: &[Decimal]| {
            (0..count).map(|at| format!(" + {} x{at}", row[at])).collect::<String>()
        };
        let mut lp = format!("{sense}\n{} + {}\nst\n", sum(&costs), costs[count]);
        let mut mps = [
            format!("NAME\nOBJSENSE\n {sense}\nROWS\n N z\n"),
            "COLUMNS\n".into(),
            format!("RHS\n z {}\n", -costs[count]),
            "RANGES\n".into(),
            "BOUNDS\n".into(),
        ];
        let mut limits = Vec::new();
        for (at, (row, &kind)) in rows.iter().zip(&kinds).enumerate() {
            let (terms, rhs, top) = (sum(row), row[count], row[count] + row[count + 1].abs());
            let (text, least, most) = match kind {
                "L" => (format!("{terms} <= {rhs}\n"), Decimal::MIN, rhs),
                "G" => (format!("{rhs} <= {terms}\n"), rhs, Decimal::MAX),
                "E" => (format!("{terms} + 1 = {}\n", rhs + Decimal::ONE), rhs, rhs),
                _ => (format!("{rhs} <= {terms} <= {top}\n"), rhs, top),
            };
            lp += &format!("r{at}: {text}");
            limits.push(least..=most);
            mps[0] += &format!(" {} r{at}\n", kind.replace('R', "G"));
            mps[2] += &format!(" r{at} {rhs}\n");
            mps[3].extend((kind == "R").then(|| format!(" set r{at} {}\n", row[count + 1])));
        }
        lp.extend((fixed < 2).then(|| format!("bounds\nx0 = {fixed}\n")));
        lp += "bin\n";
        for at in 0..count {
            lp += &format!("x{at}\n");
            mps[1] += &format!(" x{at} z {}\n", costs[at]);
            mps[1].extend(
                rows.iter().enumerate().map(|(n, row)| format!(" x{at} r{n} {}\n", row[at])),
            );
            mps[4] += &format!(" BV set x{at}\n");
        }
        mps[4].extend((fixed < 2).then(|| format!(" FX set x0 {fixed}\n")));

        let sets = (0..1 << count).filter(|set| fixed > 1 || set & 1 == fixed);
        let sets = sets.map(|set| Vec::from_iter((0..count).filter(|at| set >> at & 1 == 1)));
        let value = |row: &[Decimal], set: &[usize]| set.iter().map(|&at| row[at]).sum::<Decimal>();
        let fitting = sets
            .filter(|set| rows.iter().zip(&limits).all(|(row, it)| it.contains(&value(row, set))));
        let mut expected =
            Vec::from_iter(fitting.map(|set| (set.clone(), value(&costs, &set) + costs[count])));
        expected.sort();
        for text in [lp + "end\n", mps.concat() + "ENDATA\n"] {
            let file =
                read_with(&text, Settings::default()).unwrap_or_else(|it| panic!("{it}\n{text}"));
            assert_eq!(
                (file.options().len(), file.sense() == Sense::Maximise),
                (count, sense == "max")
            );
            assert_eq!(totals(&file, count), expected, "{text}");
        }
    }
}

#[test]
fn any_problem_is_written_as_a_program_with_the_same_solutions() {
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let mut pick = |words: &[&'static str]| words[random.usize(..words.len())];
        let rules = ["1", "0:1", "2:", "1:5", "0:4"];
        let prices = ["", "", "|3:", "|:0.5", "|2:1"];
        let mut text = format!(
            "{}|a{} {}|end{} | x\n",
            pick(&rules),
            pick(&prices),
            pick(&rules),
            pick(&prices)
        );
        for _ in 0..6 {
            let uses =
                [pick(&["a", "3|a", "end", "2|end a"]), pick(&["", "x", "x:1", "x:1", "x:2"])];
            let (cost, label) =
                (pick(&["", "|-2", "|1.5"]), pick(&["", "// st", "// inf 2", "// x0"]));
            text += &format!("{} {cost} {label}\n", uses.join(" "));
        }
        let file = read_with(&text, Settings { keep_texts: true, ..Settings::default() }).unwrap();
        let mut written = Vec::new();
        write(&mut written, &file.annotated(), Format::Lp).unwrap();
        let again = read_with(written, Settings::default()).unwrap();
        assert_eq!(totals(&again, 6), totals(&file, 6), "{text}");
    }
}

#[test]
fn programs_are_read_as_modelling_tools_save_them() {
    for text in [
        "\\* PuLP *\\\nMaximize\nOBJ: 3 bin + 2 y_(1,_'é')\nSubject To\n_C1: 4 bin + 6 y_(1,_'é')\n <= 7\nBinaries\nbin\ny_(1,_'é')\nEnd\n",
        "max \nobj:\n+3 x(1)\n+2 x[2]\n\ns.t.\n\nc_u_:\n+.4 x(1)\n+6e-1 x[2]\n<= 0.7\n\nbounds\n 0 <= x(1) <= 1\n -inf <= x[2] <= 1e30\ngeneral\n x(1)\nbinary\n x[2]\nsemi-continuous\nend\n",
        "Maximize\n 3a+2b\nSubject To:\n -2a-3b>=-3.5\nBinary a b\nEND\n",
        "*SENSE:Maximize\nNAME m\nROWS\n N  OBJ\n N  note\n L  c\nCOLUMNS\n    MARK 'MARKER' 'INTORG'\n    a  c 2.000000000000e+00 OBJ 3\n    b  c 3. OBJ 2\n    b note 9\n    MARK 'MARKER' 'INTEND'\nRHS\n    RHS c 3\nBOUNDS\n UP BND a 1\nENDATA\n",
    ] {
        let file = read_with(text, Settings::default()).unwrap_or_else(|it| panic!("{it}\n{text}"));
        let expected = [(vec![], 0), (vec![0], 3), (vec![1], 2)].map(|(set, it)| (set, it.into()));
        assert_eq!((totals(&file, 2), file.sense()), (expected.into(), Sense::Maximise), "{text}");
    }
}

#[test]
fn what_is_no_linear_0_1_program_is_refused_at_its_first_fault() {
    let lp = |rest: &str| under("lp", &format!("min\nx + y\nst\n{rest}"));
    let mps = |rest: &str| under("mps", &format!("ROWS\n N z\n L c\nCOLUMNS\n x c 1\n{rest}"));
    for (message, expected) in [
        (lp("bin\nx\nend"), "line 2, column 5: variable `y` is continuous"),
        (lp("bounds\nx <= 1\ny <= 1\nend"), "variable `x` is continuous"),
        (lp("gen\nx y\nend"), "variable `x` is at least 0, and every variable must be 0 or 1"),
        (lp("bounds\nx >= 2\nbin\nx y\nend"), "variable `x` has no value"),
        (lp("x <= 1\nbin\nx y\n"), "expected `End`, and found the file's end"),
        (lp("bin\nx y\nend\nx <= 1"), "line 7, column 1: expected nothing after `End`"),
        (lp("x <= 2 y\nx >= 0\nend"), "line 4, column 8: expected the line to end"),
        (lp("x <= y\nend"), "line 4, column 6: expected a number"),
        (lp("c: x = 1 -> y = 1\nend"), "expected the line to end"),
        (lp("c: x + [ x * y ] <= 1\nend"), "expected a linear term, and found `[`"),
        (lp("c: 1 <= x >= 0\nend"), "one limit on each side"),
        (lp("bin\nx y\nsos\ns1: S1:: x:1 y:2\nend"), "no SOS"),
        (
            lp("c: x + 0.3333333333333 y <= 1\nbin\nx y\nend"),
            "line 4, column 1: `c` has coefficients",
        ),
        (lp("c: 1e30 x <= 1\nbin\nx y\nend"), "too large"),
        (under("lp", "max: 3x + 2y;\n"), "lp_solve"),
        (under("lp times=1:", "min\nx\nbin\nx\nend"), "takes no --times"),
        (mps("ENDATA"), "line 5, column 2: variable `x` is continuous"),
        (mps("BOUNDS\n BV b x\n"), "expected `ENDATA`"),
        (mps(" x c 2\nENDATA"), "line 6, column 4: expected a row that has no number here yet"),
        (mps(" y d 2\nENDATA"), "a name from `ROWS`"),
        (mps("RHS\n one c 1\n two z 1\nENDATA"), "only one set in `RHS`"),
        (mps("BOUNDS\n SC b x 1\nENDATA"), "keeps `x` 0 or 1, and found `SC`"),
        (mps("BOUNDS\n UI b x 2\nENDATA"), "variable `x` is from 0 to 2"),
        (mps("QUADOBJ\n x x 1\nENDATA"), "line 6, column 1: expected a line of a linear program"),
    ] {
        assert!(message.contains(expected), "no {expected:?} in: {message}");
    }
}

#[test]
fn a_damaged_program_gives_a_problem_or_a_fault() {
    let samples = [
        include_str!("../../../../tests/data/tables/bag.lp"),
        include_str!("../../../../tests/data/tables/model-mps.mps"),
    ];
    let slips =
        ["", "\n", "-", "inf", "1e-28", "9e19", "é", "<=", ":", "BOUNDS\n", "RANGES\n", "FR", "\\"];
    for seed in 0..2000 {
        let mut random = Rng::with_seed(seed);
        let mut words = Vec::from_iter(
            random
                .choice(samples)
                .unwrap()
                .split_inclusive([' ', '\n'])
                .filter(|it| *it != " ")
                .map(String::from),
        );
        for _ in 0..2 {
            let place = random.usize(..words.len());
            words[place] = format!("{} ", random.choice(slips).unwrap());
        }
        match read_with(words.concat(), Settings::default()) {
            Ok(file) => assert!(file.is_program()),
            Err(error) => assert!(!error.cause.is_empty() && error.line != Some(0)),
        }
    }
}
