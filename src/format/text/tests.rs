use super::*;
use fastrand::Rng;

/// Gives one byte a call, so that every line end and character straddles two reads.
struct Trickle(io::Cursor<Vec<u8>>);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(1).read(buffer)
    }
}

fn rest(lines: &mut Lines) -> Result<Vec<String>, InputError> {
    std::iter::from_fn(|| lines.next_line().map(|line| Some(line?.text.to_owned())).transpose())
        .collect()
}

#[track_caller]
fn assert_reads(bytes: &[u8], expected: &[&str]) {
    assert_eq!(rest(&mut Lines::of(bytes)).unwrap(), expected);
    let mut slow = Lines::new("test", Trickle(io::Cursor::new(bytes.to_vec())));
    assert_eq!(rest(&mut slow).unwrap(), expected);
}

#[test]
fn takes_any_line_ends() {
    assert_reads(b"a\r\nb\rc\n\r\n\td ", &["a", "b", "c", "", "\td "]);
    assert_reads(b"a\r\n", &["a"]);
    assert_reads(b"a", &["a"]);
    assert_reads(b"", &[]);
}

#[test]
fn drops_invisible_marks_but_keeps_joiners() {
    assert_reads("a\u{a0}b\u{200b}\n\u{feff}c\n\x1a".as_bytes(), &["a b", "c", ""]);
    assert_reads("a\u{200c}b\u{200d}c".as_bytes(), &["a\u{200c}b\u{200d}c"]);
}

#[test]
fn refuses_bad_bytes_at_their_place() {
    let fault = |bytes: &[u8], label: &str| {
        rest(&mut Lines::of(bytes).encoded(label.parse().unwrap())).unwrap_err().to_string()
    };
    for bytes in [&b"a\r\n\xc3\xa9 \xe9 b\n"[..], b"\xef\xbb\xbfa\nb \xe8\n", b"a\nb \xc3"] {
        let message = fault(bytes, "utf-8");
        assert!(message.starts_with("test: line 2, column 3: this is not UTF-8"), "{message}");
        assert!(message.ends_with("`Reader::encoding(\"windows-1252\")`"), "{message}");
    }
    assert!(fault(b"\xff\xfea\0\x00\xd8b\0", "utf-8").contains("column 2: this is not UTF-16LE"));
    assert!(fault(b"a\x81 ", "shift_jis").contains("column 2: this is not Shift_JIS"));
    assert!(fault(b"a\0\n\0", "utf-8").contains("`Reader::encoding(\"utf-16le\")`"));
    assert_eq!("iso-2022-kr".parse::<Encoding>(), Err(UnknownEncoding));
}

#[test]
fn rewinds_over_many_reads() {
    let mut lines = Lines::of((0..50_000).map(|n| format!("{n}\r\n")).collect::<String>());
    lines.next_line().unwrap();
    lines.mark();
    let first_look = rest(&mut lines).unwrap();
    lines.rewind();
    assert_eq!(lines.number(), 1);
    assert_eq!((first_look.len(), &*first_look[0]), (49_999, "1"));
    assert_eq!(rest(&mut lines).unwrap(), first_look);
}

#[test]
fn refuses_binary_data_and_endless_lines() {
    let error = rest(&mut Lines::of(b"ab\ncd\0")).unwrap_err();
    assert!(error.to_string().starts_with("test: line 2, column 3: a zero byte"));
    let mut endless = Lines::new("test", io::repeat(b'x'));
    endless.set_line_limit(100_000);
    assert!(rest(&mut endless).unwrap_err().cause.contains("limit of 100000 bytes"));
}

#[test]
fn counts_columns_in_characters() {
    let mut lines = Lines::of("é x");
    let line = lines.next_line().unwrap().unwrap();
    assert_eq!(line.error_at(&line.text[3..], "bad").to_string(), "test: line 1, column 3: bad");
}

/// `text` as it is saved under this label.
fn saved(text: &str, label: &str) -> Vec<u8> {
    match label {
        "utf-16le" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "utf-16be" => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => encoding_rs::Encoding::for_label(label.as_bytes()).unwrap().encode(text).0.into(),
    }
}

#[test]
fn gives_the_same_lines_whole_and_in_pieces_with_pauses() {
    let unicode = "a1 ,é上─😀\u{a0d}";
    let alphabets = [
        ("utf-8", unicode),
        ("utf-16le", unicode),
        ("utf-16be", unicode),
        ("windows-1252", "a1 ,éè€"),
        ("shift_jis", "a1 ,数独表"),
    ];
    let mut rng = Rng::with_seed(1);
    for (label, alphabet) in alphabets.into_iter().cycle().take(1000) {
        let letters = Vec::from_iter(alphabet.chars());
        let mut expected = Vec::new();
        let mut text = String::new();
        for left in (0..rng.usize(..6)).rev() {
            let line: String =
                (0..rng.usize(..5)).map(|_| *rng.choice(&letters).unwrap()).collect();
            let ends = match line.is_empty() {
                true => &["\r\n", "\r"][..],
                false => &["\r\n", "\r", "\n", ""][..3 + usize::from(left == 0)],
            };
            text = text + &line + rng.choice(ends).unwrap();
            expected.push(line);
        }
        // A byte-order mark wins over the encoding that is given.
        let (bytes, given) = match label.starts_with("utf") && rng.bool() {
            true => (saved(&format!("\u{feff}{text}"), label), rng.choice(alphabets).unwrap().0),
            false => (saved(&text, label), label),
        };
        let encoding = given.parse().unwrap();
        assert_eq!(rest(&mut Lines::of(&bytes).encoded(encoding)).unwrap(), expected);

        let bursts = Vec::from_iter(bytes.chunk_by(|_, _| rng.bool()));
        let mut lines = Lines::in_bursts(&bursts).encoded(encoding);
        let mut seen = Vec::new();
        lines.mark();
        loop {
            lines.pauses(Duration::ZERO).unwrap();
            let Some(line) = lines.next_line().unwrap() else { break };
            seen.push(line.text.to_owned());
        }
        assert_eq!(seen, expected, "{label}: {bursts:?}");
        lines.rewind();
        assert_eq!(rest(&mut lines).unwrap(), expected);
        assert_eq!(rest(&mut Lines::in_bursts(&bursts).encoded(encoding)).unwrap(), expected);
    }
}

#[test]
fn the_shortest_line_is_given_without_waiting_for_more() {
    assert!(!Lines::in_bursts(&["\n", "a\n"]).pauses(Duration::ZERO).unwrap());
}

#[test]
fn a_pause_is_seen_only_when_no_whole_line_is_left() {
    let mut lines = Lines::in_bursts(&["a\r\nb\r\nc", "d\n"]);
    let mut seen = Vec::new();
    for _ in 0..3 {
        let pauses = lines.pauses(Duration::ZERO).unwrap();
        seen.push(format!("{pauses} {}", lines.next_line().unwrap().unwrap().text));
    }
    assert_eq!(seen, ["false a", "false b", "true cd"]);
}
