//! How the side-by-side benchmark reads and compares answers. It has no test harness of its own.

#[path = "../../benches/side_by_side/answer.rs"]
mod answer;

use crate::support::dlx;
use answer::{Agreement, Answer};

#[test]
fn a_report_answers_only_its_own_question() {
    let counted = "(36 options)\nAltogether 4 solutions, 5598+22431 mems.\n";
    let minimised = "Altogether 1 solution, 8224+17276 mems.\nThe optimum cost is $7\n";
    let four = Answer::count(&b"4\n"[..]).unwrap();
    assert_eq!(Answer::reported_count(counted), Some(four));
    assert_eq!(Answer::reported_count(minimised), None);
    assert_eq!(Answer::reported_cost(counted), None);

    let best = dlx("best --json").stdin("a\na |9\na |7\n").run().code(0);
    let seven = Answer::cost(best.stdout.as_bytes()).unwrap();
    assert_eq!(Answer::reported_cost(minimised), Some(seven));
}

#[test]
fn a_wrapped_count_is_told_from_a_wrong_one() {
    let exact = Answer::count(&b"112202208776036178000000\n"[..]).unwrap();
    let against =
        |count| exact.compare(&Answer::reported_count(&format!("Altogether {count} s")).unwrap());
    assert_eq!(against(9_111_319_734_685_071_488_u64), Agreement::Wrapped);
    assert_eq!(against(9_111_319_734_685_071_489), Agreement::Different);
}

#[test]
fn sudoku_answers_agree_by_counts_and_by_any_solutions_given() {
    let read = |text: String| Answer::sudoku(text.as_bytes()).unwrap();
    let (one, other) = ("1".repeat(81), "2".repeat(81));
    let ours = read(format!("{one}\nnone\n{other} multiple\n"));
    assert_eq!(ours.compare(&read(format!("1 {one}\n0\n2\n"))), Agreement::Same);
    assert_eq!(ours.compare(&read("1\n0\n2\n".to_owned())), Agreement::Same);
    assert_eq!(ours.compare(&read(format!("1 {other}\n0\n2\n"))), Agreement::Different);
    assert_eq!(ours.compare(&read("1\n0\n1\n".to_owned())), Agreement::Different);
}

#[test]
fn texts_agree_only_byte_for_byte() {
    let read = |text: &str| Answer::text(text.as_bytes()).unwrap();
    assert_eq!(read("1 2\n").compare(&read("1 2\n")), Agreement::Same);
    assert_eq!(read("1 2\n").compare(&read("1 3\n")), Agreement::Different);
}
