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
        let count = random.usize(1..6);
        let rows = random.usize(0..4);
        let places = random.u32(0..2);
        let mut numbers =
            |count| Vec::from_iter((0..count).map(|_| Decimal::new(random.i64(-4..6), places)));
        // Each has a coefficient for each variable, and then its constant or its two limits.
        let costs = numbers(count + 1);
        let rows = Vec::from_iter((0..rows).map(|_| numbers(count + 2)));
        let kinds =
            Vec::from_iter(rows.iter().map(|_| random.choice(["L", "G", "E", "R"]).unwrap()));
        let sense = random.choice(["min", "max"]).unwrap();
        let fixed = random.u8(0..6);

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
            let terms = sum(row);
            let rhs = row[count];
            let top = row[count] + row[count + 1].abs();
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
            let file = read_with(&text, &Reader::new()).unwrap_or_else(|it| panic!("{it}\n{text}"));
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
            let cost = pick(&["", "|-2", "|1.5"]);
            let label = pick(&["", "// st", "// inf 2", "// x0"]);
            text += &format!("{} {cost} {label}\n", uses.join(" "));
        }
        let file = read_with(&text, &Reader::new()).unwrap();
        let mut written = Vec::new();
        file.writer().write(&mut written, Format::Lp).unwrap();
        let again = read_with(written, &Reader::new()).unwrap();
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
        let file = read_with(text, &Reader::new()).unwrap_or_else(|it| panic!("{it}\n{text}"));
        let expected = [(vec![], 0), (vec![0], 3), (vec![1], 2)].map(|(set, it)| (set, it.into()));
        assert_eq!((totals(&file, 2), file.sense()), (expected.into(), Sense::Maximise), "{text}");
    }
}

#[test]
fn what_is_no_linear_0_1_program_is_refused_at_its_first_fault() {
    let lp = |rest: &str| under("lp", &format!("min\nx + y\nst\n{rest}"));
    let mps = |rest: &str| under("mps", &format!("ROWS\n N z\n L c\nCOLUMNS\n x c 1\n{rest}"));
    let roots: String = (2..80).map(|at| format!(" + {} v{at}", f64::from(at).sqrt())).collect();
    let names: String = (2..80).map(|at| format!(" v{at}")).collect();
    for (message, expected) in [
        (
            lp("c: x + y >= 1\nd: x - y <= 0\nbin\nx\nend"),
            "line 2, column 5: variable `y` is continuous, and is in both `c` and `d`",
        ),
        (lp("x + y >= 1\nx - y <= 0\nbounds\nx <= 1\ny <= 1\nend"), "variable `x` is continuous"),
        (
            lp("bounds\ny free\nbin\nx\nend"),
            "`y` is continuous, and improves the objective without",
        ),
        (lp("c: x + y <= 1\nbounds\ny free\nbin\nx\nend"), "improves the objective without end"),
        (
            lp("c: b + x + 2 y >= 2\nbounds\ny <= 0.5\nbin\nb\nend"),
            "`x` is a slack of `c` that gives",
        ),
        (lp("c: b + x + y = 2\nbounds\ny free\nbin\nb\nend"), "`y` is a slack of `c` that has no"),
        (lp("c: 3.141592653589793 x + y >= 2\nbin\nx\nend"), "`c` has a slack with a cost"),
        (lp("c: 0.10000000149011612 x + 0.2 y <= 0.3\nbin\nx y\nend"), "`c` has long numbers"),
        (lp("gen\nx y\nend"), "variable `x` is at least 0, and every variable must be 0 or 1"),
        (lp("x = 5\ngen\ny\nend"), "in all, 2 variables are not 0 or 1, starting with `x`"),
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
            lp(&format!("c: {roots} <= 200\nbin\nx y {names}\nend")),
            "line 4, column 1: `c` has coefficients",
        ),
        (lp("c: 1e30 x <= 1\nbin\nx y\nend"), "too large"),
        (under("lp", "max: 3x + 2y;\n"), "lp_solve"),
        (under("lp times=1:", "min\nx\nbin\nx\nend"), "takes no `Reader::times`"),
        (mps(" x z -1\nRHS\n c inf\nENDATA"), "line 5, column 2: variable `x` is continuous"),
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
        match read_with(words.concat(), &Reader::new()) {
            Ok(file) => assert!(file.is_program()),
            Err(error) => assert!(!error.cause.is_empty() && error.line != Some(0)),
        }
    }
}

fn read_program(text: &str) -> CoverFile {
    read_with(text, &Reader::new()).unwrap_or_else(|it| panic!("{it}\n{text}"))
}

/// Each solution's variables as the bits of a number, with its total.
fn table(text: &str) -> Vec<(u32, Decimal)> {
    let file = read_program(text);
    let bits = |set: Vec<usize>| set.iter().map(|at| 1 << at).sum();
    let all = totals(&file, file.options().len()).into_iter();
    let mut all = Vec::from_iter(all.map(|(set, total)| (bits(set), total)));
    all.sort();
    all
}

/// The same, as `bits:total` words.
fn listed(text: &str) -> String {
    Vec::from_iter(table(text).iter().map(|(set, it)| format!("{set}:{}", it.normalize())))
        .join(" ")
}

/// Checks the row `numerators / denominator`, written with so many digits, against whole numbers.
fn check_row(numerators: &[i64], denominator: f64, digits: usize, random: &mut Rng) {
    let written = |value: f64| format!("{value:+.*e}", digits - 1);
    let chosen = |set: u32| numerators.iter().enumerate().filter(move |(at, _)| set >> at & 1 == 1);
    let exact = |set| chosen(set).map(|(_, it)| it).sum::<i64>();
    let sets = 0..1u32 << numerators.len();
    let tight = random.u32(sets.clone());
    let limit: f64 = chosen(tight).map(|(_, &it)| it as f64 / denominator).sum();
    let mut terms = String::new();
    let mut names = String::new();
    for (at, &numerator) in numerators.iter().enumerate() {
        terms += &format!(" {} x{at}", written(numerator as f64 / denominator));
        names += &format!(" x{at}");
    }
    for (relation, orders) in [("<=", -1..=0), ("=", 0..=0), (">=", 0..=1)] {
        let text = format!("min\nst\n{terms} {relation} {}\nbin\n{names}\nend", written(limit));
        let fits = |&set: &u32| orders.contains(&(exact(set) - exact(tight)).signum());
        let found = Vec::from_iter(table(&text).into_iter().map(|(set, _)| set));
        assert_eq!(found, Vec::from_iter(sets.clone().filter(fits)), "{text}");
    }
}

#[test]
fn rows_of_rounded_fractions_allow_what_the_fractions_do() {
    for seed in 0..200 {
        let mut random = Rng::with_seed(seed);
        let denominator = random.choice([3.0, 7.0, 10.0, 60.0, 100.0, 1001.0]).unwrap();
        let numerators = [(); 6].map(|()| random.i64(-10..40));
        let digits = random.choice([12, 13, 15, 16, 17]).unwrap();
        check_row(&numerators, denominator, digits, &mut random);
    }
}

#[test]
fn rows_of_arbitrary_doubles_and_of_large_numbers_keep_their_choices() {
    for seed in 0..100 {
        let mut random = Rng::with_seed(seed);
        let numerators = [(); 7].map(|()| random.i64(-(1 << 44)..1 << 46));
        check_row(&numerators, 1.234e12, random.choice([12, 17]).unwrap(), &mut random);
        check_row(&numerators, 1.0, 17, &mut random);
    }
}

#[test]
fn noise_is_0_and_long_costs_are_what_they_stand_for() {
    for (objective, constraint, expected) in [
        ("x + y", "x + 5.55e-17 y <= 0", "0:0 2:1"),
        ("x + y", "x - y >= 5.551115123125783e-17", "0:0 1:1 3:2"),
        ("x + y", "1e-20 x + 2e-20 y <= 1e-20", "0:0 1:1"),
        ("0.84999999999999998 x + 5.551115123125783e-17 y", "x >= 1", "1:0.85 3:0.85"),
        ("1e-300 x + 0.1000000000000000055511151231257827 y", "x = 1", "1:0 3:0.1"),
        ("3.141592653589793 x + y", "x = 1", "1:3.141592653589793 3:4.141592653589793"),
    ] {
        let text = format!("min\n{objective}\nst\n{constraint}\nbin\nx y\nend");
        assert_eq!(listed(&text), expected, "{text}");
    }
}

#[test]
fn three_thirds_cost_as_much_as_1() {
    let costs = "0.333333333333 a + 0.333333333333 b + 0.333333333333 c + d";
    let all = table(&format!("min\n{costs}\nst\na + b + c + 3 d = 3\nbin\na b c d\nend"));
    assert_eq!(all[0].1, all[1].1);
    assert_eq!(all[0].1.round_dp(16), Decimal::ONE);
}

#[test]
fn a_short_number_is_exact_and_a_near_miss_is_pointed_out() {
    let text = "min\nst\nc: 0.3333333 x + 0.6666666 y >= 1\nbin\nx y\nend";
    assert_eq!(listed(text), "");
    assert!(read_program(text).warnings()[0].cause.starts_with("`c` is read exactly"));
    assert!(read_program(&text.replace(">= 1", ">= 0.9")).warnings().is_empty());
}

#[test]
fn slacks_cost_the_least_that_mends_their_row() {
    for seed in 0..500 {
        let mut random = Rng::with_seed(seed);
        let mut number = |range: std::ops::Range<i64>| Decimal::new(random.i64(range) * 5, 1);
        let weights = [(); 3].map(|()| number(-6..9));
        let limit = number(-8..12);
        let rates = [(); 2].map(|()| number(-2..6));
        let starts = [(); 2].map(|()| number(-2..2));
        let rooms = [(); 2].map(|()| number(0..9));
        let ends = [0, 1].map(|at| starts[at] + rooms[at]);
        let relation = random.choice(["<=", "=", ">="]).unwrap();
        let sign = Decimal::from(random.choice([-1, 1]).unwrap());
        let text = format!(
            "{}\n0 a + 0 b + 0 c + {} s + {} t\nst\n{} a + {} b + {} c + s - t {relation} {limit}\n\
             bounds\n{} <= s <= {}\n{} <= t <= {}\nbin\na b c\nend",
            if sign < Decimal::ZERO { "max" } else { "min" },
            sign * rates[0],
            sign * rates[1],
            weights[0],
            weights[1],
            weights[2],
            starts[0],
            ends[0],
            starts[1],
            ends[1],
        );
        // Every number is a multiple of a half, and so is some best value of each slack.
        let values = |at: usize| {
            let halves = (0..).map(move |step| starts[at] + Decimal::new(step * 5, 1));
            halves.take_while(move |&value| value <= ends[at])
        };
        let best = |set: u32| {
            let sum: Decimal = (0..3).filter(|at| set >> at & 1 == 1).map(|at| weights[at]).sum();
            let pairs = values(0).flat_map(|s| values(1).map(move |t| (s, t)));
            let fitting = pairs.filter(|(s, t)| match relation {
                "<=" => sum + s - t <= limit,
                "=" => sum + s - t == limit,
                _ => sum + s - t >= limit,
            });
            Some((set, sign * fitting.map(|(s, t)| rates[0] * s + rates[1] * t).min()?))
        };
        match read_with(&text, &Reader::new()) {
            Err(error) => {
                let are_on_one_side = rates[0] * rates[1] < Decimal::ZERO;
                assert!(are_on_one_side && error.cause.contains("second price"), "{error}\n{text}");
            }
            Ok(file) => {
                // A slack that is fixed at 0 or 1 is an option, after the others.
                let found = totals(&file, 3).into_iter();
                let bits = |set: Vec<usize>| set.iter().map(|at| 1 << at).sum::<u32>();
                let mut found = Vec::from_iter(found.map(|(set, total)| (bits(set), total)));
                found.sort();
                assert_eq!(found, Vec::from_iter((0..8).filter_map(best)), "{text}");
            }
        }
    }
}

#[test]
fn the_continuous_variables_of_modelling_tools_are_read() {
    for (objective, rest, expected) in [
        ("", "_dummy: __dummy = 0\nc: __dummy <= 1\nd: x + y + __dummy = 1", "1:1 2:2"),
        ("", "_dummy: __dummy = 0\nc: __dummy >= 1", ""),
        ("+ 7 ONE", "x + y + ONE = 2\nx - ONE <= 0\nc_e_ONE: ONE = 1", "1:8 2:9"),
        ("", "c: x + y - ~r_1 = 0\nbounds\n1 <= ~r_1 <= 2", "1:1 2:2 3:3"),
        ("+ 2 k - u", "x + k <= 3\ny + k >= 3\nbounds\nk = 2.5\nu <= 4", "2:3"),
        ("+ 5 s + 3 t", "2 x + 2 y + s - t = 3", "0:15 1:6 2:7 3:6"),
        ("+ 5 s", "lo: x + y + s >= 1\nup: x + y + s <= 1.5", "0:5 1:1 2:2"),
        ("+ z", "z - 3 x + y = 1\nbounds\nz free", "0:1 1:5 2:2 3:6"),
        ("- z", "z - 3 x + y <= 0", "0:0 1:-2 3:1"),
        ("+ 5 s", "3 <= x + s <= 2", ""),
    ] {
        let text = format!("min\nx + 2 y {objective}\nst\n{rest}\nbin\nx y\nend");
        assert_eq!(listed(&text), expected, "{text}");
    }
}

#[test]
fn mps_keeps_bounds_before_bv_and_tells_names_from_comments() {
    let start = "NAME\nROWS\n N z $ cost\n L $c\nCOLUMNS\n*x z 9\n * part 2 of 3\n *x z 1 $c 1\n\
                 \x20y z 2 $ no more\nRHS\n *rhs $c 1 $ one\nBOUNDS\n";
    for (bounds, expected) in [
        ("", "0:0 1:1 2:2 3:3"),
        (" FX b y 0 $ off\n", "0:0 1:1"),
        (" UP b y 0\n", "0:0 1:1"),
        (" LO b *x 1\n", "1:1 3:3"),
        (" FR b y\n", "0:0 1:1 2:2 3:3"),
    ] {
        let text = format!("{start}{bounds} BV b *x\n BV b y $ last\nENDATA\n");
        assert_eq!(listed(&text), expected, "{text}");
    }
}

#[test]
fn opb_is_told_from_other_formats() {
    use crate::format::program::refusal;
    for text in ["* #variable= 3 #constraint= 2", "* note\nmin: +3 x1 ;\n+1 x1 -2 ~x2 >= 1 ;"] {
        assert!(refusal(&Vec::from_iter(text.lines())).unwrap().contains("OPB"), "{text}");
    }
    for text in ["", "* note", "x1 x2\nx1\nx2", "x1;x2;\n1;0;", "max: 3x + 2y;"] {
        assert_eq!(refusal(&Vec::from_iter(text.lines())), None, "{text}");
    }
}
