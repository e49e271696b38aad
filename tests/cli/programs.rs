//! 0/1 programs: answers in the model's own terms, and `--emit lp`.

use crate::support::dlx;

const BAG: &str = "tests/data/tables/bag.lp";

#[test]
fn no_answer_shows_an_opposite_or_a_constant() {
    let model = "max\n x - y + 5\nst\n c: x - y <= 0\n d: x >= 1\nbin\n x y z\nend\n";
    let run = |args: &str| dlx(args).stdin(model).run();
    for (args, expected) in [
        ("count", "2\n"),
        ("solve --without z", "x\ny\n"),
        ("sample --json --take z", "{\"options\":[0,1,2]}\n"),
        ("best --without z", "cost 5\nx\ny\n"),
        ("deduce", "x\ny\n"),
        ("deduce --impossible", ""),
        ("count --by-option", "2\tx\n2\ty\n1\tz\n"),
        ("count --by-cost", "2\tcost 5\n"),
    ] {
        run(args).code(0).quiet().stdout(expected);
    }
    run("count --take 3").code(2).stderr_has(&["positions run from 0 to 2"]);
    run("best --emit-cover").code(2).stderr_has(&["--emit lp"]);
}

#[test]
fn a_start_and_shards_keep_the_model_s_sense() {
    let best = "cost 10.5\ntent\nstove\nfuel\n";
    dlx("best --start -").arg(BAG).stdin("tent\nrope\n").run().code(0).quiet().stdout(best);
    let shard = |index| dlx(&format!("best --shard {index}/2 {BAG}")).run().code(0).stdout;
    dlx("merge").stdin(shard(1) + &shard(2)).run().code(0).stdout(best);
}

#[test]
fn why_names_a_minimal_set_of_the_model_s_own_constraints() {
    let model = "min\nst\n a: x - y >= 0.5\n b: x + y + z <= 2\n c: y + z = 2\nbin\n x y z\nend\n";
    let text = dlx("why").stdin(model).run().code(0).stdout;
    assert!(text.starts_with("These 2 rules") && text.contains("  a: at least 0.5\n"), "{text}");
    let ran = dlx("why --json --take y").stdin(model.replace("= 2\nbin", ">= 0\nbin")).run();
    ran.code(0).stdout("{\"items\":[\"a\"],\"minimal\":true}\n");
}

#[test]
fn puzzles_what_ifs_and_the_sense_go_into_an_emitted_program() {
    for (args, question, expected) in [
        ("tile --board 2x4 --pieces dominoes", "count", "5\n"),
        ("sudoku --case 1 tests/data/sudoku/drawn.txt", "count", "1\n"),
        ("count tests/data/cover/queens-8.dlx --take 0 --without 12", "count", "3\n"),
        ("best --maximise tests/data/weights/soft.dlx", "best", "cost -45\n"),
    ] {
        let program = dlx(&format!("{args} --emit lp")).run().code(0).quiet().stdout;
        let answer = dlx(question).stdin(program).run().code(0).stdout;
        assert!(answer.starts_with(expected), "{args}: {answer}");
    }
    for flag in ["--json", "--emit-cover"] {
        dlx(&format!("count --emit lp {flag} {BAG}")).run().code(2).stderr_has(&[flag]);
    }
}

#[test]
fn an_emitted_program_has_a_constraint_and_no_name_that_is_a_keyword() {
    let program = dlx("count --emit lp").stdin("0:|a\na // int\na // User\n").run().code(0).stdout;
    assert!(program.contains("Subject To\n always: + 0 _0_int >= 0\n"), "{program}");
    assert!(program.ends_with("Binaries\n _0_int\n _1_User\nEnd\n"), "{program}");
}

#[test]
fn a_shortfall_is_a_penalty_and_no_part_of_an_answer() {
    let model = "min\n 3 a + 9 b + 5 short\nst\n mon: a + b + short >= 2\nbin\n a b\nend\n";
    let text = dlx("best").stdin(model).run().code(0).stdout;
    assert!(text.starts_with("cost 8\na\n") && !text.contains("\nshort\n"), "{text}");
    dlx("count").stdin(model).run().code(0).quiet().stdout("4\n");
}

#[test]
fn three_thirds_cost_1_and_opb_is_refused_by_name() {
    let third = "0.333333333333";
    let model =
        format!("min\n{third} x + {third} y + {third} z\nst\nx + y + z = 3\nbin\nx y z\nend\n");
    dlx("best").stdin(model).run().code(0).stdout("cost 1\nx\ny\nz\n");
    let opb = "* #variable= 2 #constraint= 1\nmin: +3 x1 +2 x2 ;\n+1 x1 +1 x2 >= 1 ;\n";
    dlx("count").stdin(opb).run().code(2).stderr_has(&["OPB"]);
}
