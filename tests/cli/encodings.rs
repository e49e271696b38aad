//! `--encoding`, and text that is not valid without it.

use crate::support::{dlx, read_data};

#[test]
fn windows_1252_is_refused_until_it_is_named_and_then_keeps_its_names() {
    let problem = b"caf\xe9 caf\xe8\ncaf\xe9\ncaf\xe8\n";
    let advice = ["line 1, column 4", "Windows-1252", "--encoding windows-1252"];
    dlx("solve").stdin(problem).run().code(2).stdout("").stderr_has(&advice);
    dlx("solve --encoding windows-1252").stdin(problem).run().code(0).stdout("café\ncafè\n");
    dlx("solve --encoding klingon").run().code(2).stderr_has(&["windows-1252"]);
}

#[test]
fn every_command_reads_utf16_without_a_mark_once_it_is_named() {
    for (command, file) in [
        ("count", "cover/dinner.dlx"),
        ("sudoku", "sudoku/drawn.txt"),
        ("tile --count", "tile/yard.txt"),
        ("pairs", "judge/pairs.in"),
        ("egyptian", "judge/egyptian.in"),
        ("merge", "long-runs/count.jsonl"),
    ] {
        let text = read_data(file);
        let expected = dlx(command).stdin(&text).run().code(0).stdout.clone();
        let bytes = Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes));
        dlx(command).stdin(&bytes).run().code(2).stderr_has(&["UTF-16", "--encoding"]);
        dlx(command).arg("--encoding=utf-16be").stdin(&bytes).run().code(0).stdout(&expected);
    }
}
