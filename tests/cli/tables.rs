//! Problems as people keep them: what is printed, and the files of tests/data/tables.

use crate::support::dlx;

#[test]
fn each_sample_has_its_optimum() {
    for (file, flags, cost) in [
        ("long-pairs.csv", "--times 1: --options person --items skill", 3),
        ("list-in-cell.csv", "--times 1: --options person --items skills", 3),
        (
            "assignments.csv",
            "--items paper,reviewer --cost cost --times paper=2 --times reviewer=2:3",
            61,
        ),
        ("demand-row.csv", "--cost pay --at-least needed", 62),
        ("sets-in-columns.csv", "--times 1: --transpose", 3),
        ("workbook.xlsx", "--times 1:", 3),
        ("weighted-sets.txt", "--times 1: --format sets", 14),
        ("orlib-scp.txt", "--format scp", 30),
        ("orlib-spp.txt", "--format spp", 1048),
        ("model-lp.lp", "", 52),
        ("model-mps.mps", "", 25),
    ] {
        let ran = dlx(&format!("best {flags} tests/data/tables/{file}")).run().code(0).quiet();
        assert!(ran.stdout.starts_with(&format!("cost {cost}\n")), "{ran:?}");
    }
    dlx("count tests/data/tables/gzip.dlx.gz").run().code(0).stdout("2\n");
    dlx("count tests/data/tables/json-sets.json").run().code(0).stdout("2\n");
}

#[test]
fn a_solution_is_the_table_s_own_rows_and_text_stays_text() {
    let table = "who;can;=pay\n=Ann();a;-2,5\nBo;\"b\";3\n=Ann();c;\n@Cy\x1b[0m;+d;1\n";
    let rows = "who;can;'=pay\n'=Ann();a;\"-2,5\"\n'=Ann();c;\nBo;\"b\";3\n'@Cy\\u{1b}[0m;'+d;1\n";
    dlx("solve --options who --items can").stdin(table).run().code(0).stdout(rows);
    let best = dlx("best --options who --items can --cost =pay").stdin(table).run();
    best.code(0).stdout(&format!("cost 1.5\n{rows}"));
    dlx("solve").stdin("who,a\n-Ann,1\n").run().code(0).stdout("'-Ann,1\n");
}

#[test]
fn a_row_goes_by_its_own_label_or_by_its_items() {
    let table = "p,r\n1,a\n1,b\n2,a\n2,b\n";
    dlx("solve --items p,r --take 1,b").stdin(table).run().code(0).stdout("p,r\n1,b\n2,a\n");
    let named = "who,can\nAnn,a\nBo,a\n";
    dlx("solve --items can --without Ann").stdin(named).run().code(0).stdout("who,can\nBo,a\n");
}

#[test]
fn a_printed_table_is_a_start() {
    let command = "best tests/data/tables/long-pairs.csv --times 1: --options person --items skill";
    let plan = dlx(command).run().code(0).stdout;
    dlx(&format!("{command} --start -")).stdin(plan).run().code(0).quiet();
}

#[test]
fn decimal_weights_are_answered_in_their_own_unit() {
    let table = "day,who,hours\nmon,A,7.5\ntue,A,4.25\n";
    let flags = "--items day,who --weights who=hours --times who=0:10.5";
    let best = dlx(&format!("best --json --soft who=:10 {flags}")).stdin(table).run();
    let penalties = r#""penalties":[{"item":"who=A","by":1.25,"cost":12.5}]"#;
    best.code(0).stdout(&format!("{{\"options\":[0,1],\"cost\":12.5,{penalties}}}\n"));
    let why = dlx(&format!("why {flags}")).stdin(table).run();
    assert!(why.code(0).stdout.contains("who=A: a total of at most 10.5"));
}

#[test]
fn a_reader_s_advice_is_spelled_as_flags() {
    for (args, text, advice) in [
        ("count", "0 1\n1 0\n", "choose with --format knuth or --format matrix"),
        ("count", "2 3\n5 6 7\n2 1 3\n2 3 2\n", "say --format scp or spp"),
        ("count", "who,can do\nAnn,lift\nBo,till\n", "--options who --items 'can do' makes"),
        ("count", "a,b,ok\n1,0,yes\n0,1,no\n", "with --labels, or say --labels none"),
        ("count --items 2", "who,can\nAnn,a\n", "say --header yes or no"),
        ("count --items x", "id,x\n1,\"Lee, Ann\"\n", "say --split none or --split ','"),
        ("count --weights z", "who,a\nAnn,2\n", "--weights: no column `z`"),
        ("count --options who", "", "--options and --split are for a table"),
        ("count", "a\0\n", "--encoding utf-16le or utf-16be"),
        ("sudoku", "Diagonal\n123434..........\n", "say --diagonal"),
        ("tile", "board 1x3\n", "or give --pieces"),
    ] {
        dlx(args).stdin(text).run().code(2).stderr_has(&[advice]);
    }
    let unread = dlx("count --items x").stdin("id,x,cost\nA,a,30\nB,b,12\n").run();
    unread.code(0).stderr_has(&["if it holds costs, say --cost"]);
}
