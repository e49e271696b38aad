//! Seeded properties: pauses change nothing, and no rule is ever left out.

use super::*;
use crate::sudoku::Rules;
use std::sync::mpsc::RecvTimeoutError;

const MAP: &str =
    "111122333111222333114222233444555663444555666744555666778888699777888999777889999";

fn pick<'a>(random: &mut fastrand::Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// Every entry but the pauses, with its rules.
fn entries(lines: Lines) -> Vec<String> {
    let describe = |entry| match entry {
        Ok(Entry::Pause) => None,
        Ok(Entry::Puzzle(puzzle)) => {
            Some(format!("{:?} {:?}", line_of(&puzzle), puzzle.grid.rules()))
        }
        other => Some(format!("{other:?}")),
    };
    match Entries::new(lines, &Reader::default()) {
        Ok(reader) => reader.filter_map(describe).collect(),
        Err(error) => vec![error.to_string()],
    }
}

#[test]
fn a_file_gives_the_same_whole_and_in_pieces() {
    let parts = [
        format!("{PUZZLE}\n"),
        format!("{SMALL}\n"),
        format!("{SMALL}\n").repeat(16),
        format!("1{}\n", ".".repeat(15)) + &format!("{}\n", ".".repeat(16)).repeat(15),
        format!("{}\n", &PUZZLE[1..]),
        format!("{{\"puzzle\":\n\"{PUZZLE}\"}}\n"),
        plain(PUZZLE),
        plain(PUZZLE)[10..].to_owned(),
        plain(MAP),
        sheet(EMPTY_TOP_ROW),
        "cage 17 r1c1 r1c2\n".to_owned(),
        "Monday\n".to_owned(),
        "\n".to_owned(),
    ];
    let mut random = fastrand::Rng::with_seed(16);
    for _ in 0..300 {
        let text = String::from_iter(
            (0..random.usize(1..5)).map(|_| &*parts[random.usize(..parts.len())]),
        );
        let mut pieces = Vec::new();
        let mut rest = &text[..];
        while !rest.is_empty() {
            let (piece, after) = rest.split_at(random.usize(1..=rest.len().min(90)));
            pieces.push(piece);
            rest = after;
        }
        assert_eq!(entries(Lines::in_bursts(&pieces)), entries(Lines::of(&text)), "{pieces:?}");
    }
}

#[test]
fn a_puzzle_with_an_unknown_rule_is_never_answered_without_it() {
    let mut random = fastrand::Rng::with_seed(20);
    for _ in 0..1500 {
        let name = String::from_iter((0..random.usize(5..9)).map(|_| random.lowercase()));
        let data = pick(&mut random, &["r1c1 r1c2", "8;r1c1r1c2", "(0,0) (0,1)", "A1 B2", "true"]);
        let title =
            pick(&mut random, &["Anti-knight", "Sudoku X", "Killer", "Windoku 3", "thermo"]);
        let words = [format!("{name}: {data}"), format!("variant: {name}"), title.to_owned()];
        let words = &words[random.usize(..3)];
        let value = pick(&mut random, &["true", "1", "\"on\"", "[[0,1],[0,2]]", "{\"id\":[3]}"]);
        let key = [
            format!("\"{name}\":{value}"),
            format!("\"type\":\"{name}\""),
            format!("\"title\":\"{title}\""),
        ];
        let key = &key[random.usize(..3)];
        let grid = &[format!("{PUZZLE}\n"), plain(PUZZLE), sheet(PUZZLE)][random.usize(..3)];
        let gap = pick(&mut random, &["", "\n"]);
        let text = match random.usize(..8) {
            0 => format!("{words}\n{gap}{grid}"),
            1 => format!("{grid}{gap}{words}\n"),
            2 => format!("{PUZZLE}{}{words}\n", pick(&mut random, &[" ", ",", "\t", ";"])),
            3 => format!("puzzle,{name}\n{PUZZLE},{}\n", pick(&mut random, &["1", "yes", "2 3"])),
            4 => format!("{{\"grid\":{},{key}}}", nested(PUZZLE, "0")),
            5 => format!("{{{key},\"puzzles\":[{{\"puzzle\":\"{PUZZLE}\"}}]}}"),
            6 => format!("[{{\"puzzle\":\"{PUZZLE}\",\"meta\":{{{key}}}}}]"),
            _ => format!("{grid}{gap}{} 00 01\n", random.usize(3..18)),
        };
        for entry in Entries::new(Lines::of(&text), &Reader::default()).into_iter().flatten() {
            assert!(!matches!(entry, Ok(Entry::Puzzle(_))), "{text}");
            assert!(text.contains(title) || !matches!(entry, Ok(Entry::Doubtful(_))), "{text}");
        }
    }
}

#[track_caller]
fn rules_of(text: &str) -> Rules {
    match &Vec::from_iter(Entries::new(Lines::of(text), &Reader::default()).unwrap())[..] {
        [Ok(Entry::Puzzle(puzzle))] => puzzle.grid.rules().clone(),
        other => panic!("{text}\n{other:?}"),
    }
}

#[test]
fn a_killer_is_read_as_a_map_with_its_sums() {
    let killer = rules_of(
        "cage 4 r1c1 r1c2\ncage 4 r1c3\ncage 3 r1c4 r2c4\ncage 6 r2c1 r3c1\ncage 7 r2c2 r2c3\n\
         killer:3;r3c2r3c3\ncage 7 r3c4 r4c4\ncage 5 r4c1 r4c2\ncage 1 r4c3\n",
    );
    let letters = "aabc\ndeec\ndffg\nhhig\n";
    let numbers = "1 1 2 3\n4 5 5 3\n4 6 6 7\n8 8 9 7\n";
    let pairs = "a=4 b=4 c=3 d=6 e=7 f=3 g=7 h=5 i=1\n";
    let list = "4 4 3 6 7 3 7 5 1\n";
    for text in [
        format!("{letters}{pairs}"),
        format!("Killer\n....\n....\n....\n....\n\nCages\n{letters}\nSums\n{list}"),
        letters.lines().map(|row| format!(".... {row}\n")).collect::<String>() + pairs,
        letters.to_owned() + &pairs.replace(' ', "\n").replace('=', ": "),
        format!("................ aabcdeecdffghhig\n{pairs}"),
        format!("{numbers}\n{list}"),
        format!("{numbers}\n4 0 4 3\n6 7 0 0\n0 3 0 7\n5 0 1 0\n"),
        format!("{numbers}\n4 4 4 3\n6 7 7 3\n6 3 3 7\n5 5 1 7\n"),
        r#"{"grid":"................","cages":"aabcdeecdffghhig","sums":[4,4,3,6,7,3,7,5,1]}"#
            .into(),
    ] {
        assert_eq!(rules_of(&text), killer, "{text}");
    }
    check(&format!("{letters}{}", &pairs[4..]), &["cage a should have one sum"]);
    check(&format!("{}{list}", letters.replace('a', "z")), &["write each with its label"]);
}

#[test]
fn rules_that_json_and_hodoku_state_are_kept() {
    let classic = || Rules::new(Shape::CLASSIC);
    let record = |rest: &str| rules_of(&format!(r#"{{"id":7,"puzzle":"{PUZZLE}",{rest}}}"#));
    for rest in [r#""variant":"X""#, r#""diagonal":true"#, r#""rules":[{"name":"Diagonal"}]"#] {
        assert_eq!(record(rest), classic().with_diagonals());
    }
    assert_eq!(record(r#""type":"classic 9x9","antiKnight":false,"cages":[]"#), classic());
    let jigsaw = classic().with_regions(MAP.as_bytes()).unwrap();
    assert_eq!(record(&format!(r#""regions":"{MAP}""#)), jigsaw);
    let marked = rules_of(&format!(":0100:3:{PUZZLE}:311 513:345::"));
    assert_eq!(
        [marked.allows(0, 3), marked.allows(2, 5), marked.allows(0, 5)],
        [false, false, true]
    );
    let flagged = Reader { diagonal: true, ..Reader::default() };
    assert_eq!(read_with(format!("Sudoku X\n{PUZZLE}"), &flagged), [PUZZLE]);
}

#[test]
fn a_samurai_gets_one_message() {
    let row = |row: usize| match row {
        6..9 | 12..15 => "1........2........3..\n",
        9..12 => "      ...4.....\n",
        _ => "5........   ...6.....\n",
    };
    let spaced = String::from_iter((0..21).map(row));
    check(&spaced, &["samurai"]);
    check(
        &spaced.replace("      ...4.....", ".........4...........").replace(' ', "."),
        &["samurai"],
    );
}

#[test]
fn a_column_or_a_key_that_may_be_a_rule_is_not_passed_over() {
    let cells = Vec::from_iter(PUZZLE.replace('.', "0").chars().map(String::from)).join(",");
    let names = Vec::from_iter((1..=81).map(|cell| format!("c{cell}"))).join(",");
    let six = "1....6".repeat(6);
    for (text, cause) in [
        (format!("puzzle,extra_regions\n{PUZZLE},{MAP}\n"), "`extra_regions` may be a rule"),
        (format!("id,killer\n1,{PUZZLE}\n"), "it has no cages"),
        (format!("puzzle,clues\n{PUZZLE},12 0 35\n"), "`clues` may be a rule"),
        (format!("{PUZZLE},(0,0) (0,1)\n"), "may be a rule"),
        (format!("{PUZZLE}\nA1 A2 A3 A4\n"), "may be a rule"),
        (format!("{PUZZLE}\nRow 1, column 3 is less than its neighbour\n"), "may be a rule"),
        (format!("{}\n0,1,2,3\n", plain(PUZZLE)), "may be a rule"),
        (format!("Killersudoku 4\n{PUZZLE}\n"), "it has no cages"),
        (format!(r#"{{"topLeft":"{PUZZLE}","topRight":"{PUZZLE}"}}"#), "`topLeft`"),
        (format!("King's move Sudoku\n{PUZZLE}\n"), "not supported"),
        (format!("2024-01-31 Center Dot\n{PUZZLE}\n"), "not supported"),
        (format!(r#"{{"puzzle":"{PUZZLE}","clues":{{"top":[10,0,35]}}}}"#), "`clues`"),
        (format!(r#"{{"puzzle":"{PUZZLE}","white_pairs":[[0,1]]}}"#), "`white_pairs`"),
        (format!(r#"{{"puzzle":"{PUZZLE}","note":"r1c1 is below r1c3"}}"#), "may be a rule"),
        (format!(r#"{{"puzzle":"{six}","box_width":2,"box_height":3}}"#), "say `Reader::boxes`"),
    ] {
        check(&text, &[cause]);
    }
    for text in [
        format!("Puzzle 3 of 10, level 5\n{PUZZLE}\n"),
        format!("puzzle,clues\n{PUZZLE},38\n"),
        format!("id,{names}\n7,{cells}\n"),
        format!(r#"{{"puzzle":"{PUZZLE}","clues":38,"box_size":[3,3]}}"#),
    ] {
        check(&text, &[PUZZLE]);
    }
    let found = read(format!("{names},diagonal\n{cells},1\n"));
    assert!(found.iter().all(|entry| entry.starts_with("damaged")), "{found:?}");
}

#[test]
fn cages_in_json_that_fill_a_grid_need_no_grid() {
    let cage = |row| format!(r#"{{"sum":10,"cells":["r{row}c1r{row}c2","r{row}c3","r{row}c4"]}}"#);
    let text = format!(r#"{{"cages":[{}]}}"#, [1, 2, 3, 4].map(cage).join(","));
    assert_eq!(rules_of(&text).cages().len(), 4);
    check(&format!("[{text},\n{text}]"), &["................"; 2]);
    check(&text.replacen('{', r#"{"row_sums":[1,2],"#, 1), &["`row_sums` may be a rule"]);
}

#[test]
fn what_would_have_changed_an_answer_that_was_given_is_an_error() {
    /// A pipe that is silent until the test sends more.
    struct Writer(std::sync::mpsc::Receiver<String>);
    impl std::io::Read for Writer {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            match self.0.recv_timeout(Duration::from_millis(10)) {
                Ok(burst) => burst.as_bytes().read(buffer),
                Err(RecvTimeoutError::Timeout) => Err(std::io::ErrorKind::WouldBlock.into()),
                Err(RecvTimeoutError::Disconnected) => Ok(0),
            }
        }
    }
    let row = |row| format!("cage 10 r{row}c1 r{row}c2 r{row}c3 r{row}c4\n");
    for (first, late) in [
        (format!("{PUZZLE}\n"), "cage 17 r1c1 r1c2\n".to_owned()),
        (format!("{PUZZLE}\n"), plain(&"abcdefghi".repeat(9))),
        ((1..=4).map(row).collect(), "1...\n..2.\n.3..\n...4\n".to_owned()),
    ] {
        let (sender, bursts) = std::sync::mpsc::channel();
        sender.send(first).unwrap();
        let mut reader =
            Entries::new(Lines::new("test", Writer(bursts)), &Reader::default()).unwrap();
        assert!(matches!(reader.next(), Some(Ok(Entry::Puzzle(_)))));
        sender.send(late).unwrap();
        drop(sender);
        assert!(reader.any(|entry| entry.is_err_and(|it| it.cause.contains("too late"))));
    }
}
