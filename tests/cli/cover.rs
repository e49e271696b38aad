//! `solve`, `count`, `best`, `deduce` and `estimate`.

use crate::support::{data, dlx, queens, read_data};
use serde_json::Value;

const DINNER: &str = "tests/data/cover/dinner.dlx";

#[test]
fn files_as_people_have_them() {
    let cases = read_data("cover/expected.jsonl");
    assert_eq!(cases.lines().count(), 29);
    for case in cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let text = |key: &str| case[key].as_str().unwrap();
        let names = case["stderr_names"].as_array().into_iter().flatten();
        dlx(text("args"))
            .arg(data("cover").join(text("file")))
            .run()
            .code(case["exit"].as_i64().unwrap() as i32)
            .stdout(text("stdout"))
            .stderr_has(&names.map(|name| name.as_str().unwrap()).collect::<Vec<_>>());
    }
}

#[test]
fn solutions_are_the_options_as_written() {
    let ran = dlx("solve --all").stdin("a b | x\n a  x:red |2 \nb\nb a\n").run().code(0).quiet();
    let mut solutions: Vec<_> = ran.stdout.trim_end().split("\n\n").collect();
    solutions.sort_unstable();
    assert_eq!(solutions, ["a  x:red |2\nb", "b a"]);
    dlx("solve -").stdin(",a,b\nx,1,0\ny,1,1\n").run().code(0).stdout("y,1,1\n");
}

#[test]
fn every_kernel_and_thread_count_gives_the_same_answers() {
    for flags in ["--kernel links --threads 1", "--kernel bits --threads 3", "--memory 1M"] {
        let run = |args| dlx(&format!("{args} {flags}")).stdin(queens(8, false)).run().code(0);
        run("count").stdout("92\n").quiet();
        assert_eq!(run("solve --json").stdout.lines().count(), 1);
        assert_eq!(run("solve --json --limit 7").stdout.lines().count(), 7);
        let all = run("solve --json --all").stdout;
        let distinct: std::collections::HashSet<_> = all.lines().collect();
        assert_eq!((all.lines().count(), distinct.len()), (92, 92));
    }
}

#[test]
fn a_count_is_exact_at_any_size() {
    let items: Vec<_> = (0..100).map(|i| format!("i{i}")).collect();
    let options = items.join("\n");
    let problem = format!("{}\n{options}\n{options}\n", items.join(" "));
    let two_to_the_hundred = "{\"count\":\"1267650600228229401496703205376\"}\n";
    dlx("count --json").stdin(problem).run().code(0).stdout(two_to_the_hundred);
}

#[test]
fn best_minimises_costs_or_else_options() {
    let two = "{\"options\":[1,3,5],\"cost\":18}\n{\"options\":[1,2,5],\"cost\":19}\n";
    dlx("best --json --top 2").arg(DINNER).run().code(0).stdout(two);
    dlx("best").stdin("a b\na\nb\nb a\n").run().code(0).stdout("cost 1\nb a\n");
}

#[test]
fn deduce_finds_what_all_solutions_share() {
    let problem = "a b c | x\na x\nb\nc\nb c\nb x\n";
    dlx("deduce").stdin(problem).run().code(0).stdout("a x\n");
    dlx("deduce --impossible --json").stdin(problem).run().code(0).stdout("{\"options\":[4]}\n");
}

#[test]
fn no_solution_names_the_items_that_lack_options() {
    for command in ["solve", "solve --all --json", "best", "deduce", "deduce --impossible --json"] {
        let ran = dlx(command).stdin("a 3|b c\na b\n").run().code(1).stdout("");
        ran.stderr_has(&["item `b` needs 3 options and is in 1", "item `c` is in no option"]);
    }
    dlx("count").stdin("a c\na\n").run().code(0).stdout("0\n").stderr_has(&["`c` is in no option"]);
}

#[test]
fn format_and_secondary_settle_a_matrix() {
    dlx("count").stdin("0 1\n1 0\n").run().code(2).stdout("").stderr_has(&["--format"]);
    let solve = |flag| dlx("solve --json --format").arg(flag).stdin("0 1\n1 0\n").run().code(0);
    solve("matrix").stdout("{\"options\":[0,1]}\n");
    solve("knuth").stdout("{\"options\":[0]}\n");
    dlx("count tests/data/cover/matrix-pandas.csv --secondary Bo,Cy").run().code(0).stdout("2\n");
    dlx("count --secondary zed").stdin("1,0\n").run().code(2).stderr_has(&["no column `zed`"]);
}

#[test]
fn an_emitted_cover_has_the_same_solutions() {
    for file in ["rota.dlx", "matrix-header.csv", "slash-comments.dlx"] {
        let file = data("cover").join(file);
        let emitted = dlx("solve --emit-cover").arg(&file).run().code(0).stdout;
        let count = dlx("count").arg(&file).run().code(0).stdout;
        dlx("count").stdin(emitted).run().code(0).stdout(&count);
    }
}

#[test]
fn statistics_go_to_standard_error() {
    let ran = dlx("count --stats tests/data/cover/queens-8.dlx").run();
    ran.code(0).stdout("92\n").stderr_has(&["nodes", "updates"]);
}

#[test]
fn an_estimate_is_exact_for_a_short_count_and_sampled_for_a_long_one() {
    let estimate = |size| {
        let ran = dlx("estimate --json --seed 1").stdin(queens(size, false)).run().code(0);
        serde_json::from_str::<Value>(&ran.stdout).unwrap()
    };
    let short = estimate(8);
    assert!(short["count"] == "92" && short["solutions"]["mean"] == 92.0 && short["samples"] == 0);
    let long = estimate(17);
    assert!(long["count"].is_null() && long["solutions"]["unknown"].is_null(), "{long}");
    let share = long["solutions"]["mean"].as_f64().unwrap() / 95_815_104.0;
    assert!((0.5..2.0).contains(&share), "{long}");
    assert!(dlx("estimate").arg(DINNER).run().code(0).stdout.contains("From the count itself"));
}

#[test]
fn a_hundred_thousand_options_in_one_solution() {
    let items: Vec<_> = (0..100_000).map(|i| format!("i{i}")).collect();
    let options = items.join("\n") + "\n";
    dlx("solve").stdin(items.join(" ") + "\n" + &options).run().code(0).stdout(&options);
}

#[test]
fn the_largest_costs_are_taken_in_any_order_of_the_words() {
    let count = |items: &str, options: &[&str]| {
        let options = options.iter().map(|option| format!("{option} |{}\n", 1u64 << 63));
        dlx("count").stdin(format!("{items}\n{}", String::from_iter(options))).run()
    };
    count("a b", &["a b", "b a"]).code(0).stdout("2\n");
    for triangle in [["a b", "b c", "c a"], ["b a", "b c", "a c"]] {
        count("a b c", &triangle).code(0).stdout("0\n");
    }
    for star in [["a x", "b x", "c x"], ["x a", "x b", "x c"]] {
        count("0:1|a 0:1|b 0:1|c x", &star).code(0).stdout("3\n");
    }
    count("a b", &["a", "b"]).code(2).stderr_has(&["costs can add up"]);
}

#[test]
fn a_file_of_another_kind_is_sent_to_its_command_or_flag() {
    for (args, advice) in [
        ("count tests/data/tile/yard.txt", "`dlx tile`"),
        ("count tests/data/long-runs/count.ckpt", "--checkpoint"),
        ("count tests/data/long-runs/count.jsonl", "`dlx merge`"),
        ("sudoku tests/data/tile/yard.txt", "`dlx tile`"),
    ] {
        dlx(args).run().code(2).stdout("").stderr_has(&[advice]);
    }
    for sets in ["a b\nc\na\nb c\n", "1,2\n3\n1\n2,3\n", "{1, 2}\n{3}\n{1}\n{2, 3}\n"] {
        dlx("count").stdin(sets).run().code(2).stderr_has(&["--format sets"]);
        dlx("count --format sets").stdin(sets).run().code(0).stdout("2\n").quiet();
    }
    dlx("count").stdin("1000002003000004\n").run().code(2).stderr_has(&["no options"]);
}

#[test]
fn an_emitted_cover_that_knuth_s_programs_cannot_read_gets_a_warning() {
    let emit = |problem: &str| dlx("solve --emit-cover").stdin(problem).run().code(0);
    let singles = |first: &str, count: usize| {
        let items: Vec<_> = (0..count).map(|item| format!("i{item}")).collect();
        format!("{first}{}\n{}\n", items.join(" "), items.join("\n"))
    };
    emit("2|a\na |1\na |2\n").stderr_has(&["DLX3 takes no costs"]);
    emit(&singles("0:1|", 10_000)).stderr_has(&["DLX3 takes 9999 items"]);
    emit(&singles("0:1|", 600)).stderr_has(&["DLX3 takes 499 levels"]);
    // One option is a solution, but each other item takes a level to close.
    let slack = |count| String::from_iter((0..count).map(|item| format!("0:1|s{item} ")));
    emit(&format!("{}a\na\n", slack(499)))
        .stderr_has(&["499 levels of search, and this needs 500"]);
    emit(&format!("{}a\na\n", slack(498))).quiet();
    let all = slack(600).replace("0:1|", "");
    emit(&format!("{}\n{}\n", slack(600), all.replace(' ', "\n"))).stderr_has(&["needs 600"]);
    emit(&format!("{}\n{all}\n", slack(600))).quiet();
    emit(&singles("", 600)).quiet();
    let name = "n".repeat(1_000_000);
    emit(&format!("{name}\n{name}\n")).stderr_has(&["bytes in a line"]);
}

#[test]
fn best_emits_its_objective() {
    let ran = dlx("best --emit-cover").stdin("a b\na\nb a\n").run();
    ran.code(0).stdout("| 2 items, 2 options\na b\na |1\nb a |1\n").quiet();
}
