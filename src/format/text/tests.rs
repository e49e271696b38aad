use super::*;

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
fn takes_common_encodings() {
    for text in ["café\r\nb", "\u{feff}café\r\nb"] {
        assert_reads(text.as_bytes(), &["café", "b"]);
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_reads(&text.encode_utf16().flat_map(order).collect::<Vec<_>>(), &["café", "b"]);
        }
    }
    assert_reads(b"caf\xe9\r\n\x1a", &["café", ""]);
    assert_reads("a\u{a0}b\u{200b}\n\u{feff}c".as_bytes(), &["a b", "c"]);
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
    assert_eq!(error.to_string(), "test: line 2, column 3: a zero byte: this is not a text file");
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

#[test]
fn takes_unmarked_utf16_that_starts_outside_ascii() {
    for first in ["é", "Судоку", "数独", "上 1", "────────", "┌──┬──┐", "\u{3000}一"]
    {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<_> = format!("{first}\n1 2\n").encode_utf16().flat_map(order).collect();
            assert_eq!(
                rest(&mut Lines::of(bytes)).unwrap(),
                [&first.replace('\u{3000}', " "), "1 2"]
            );
        }
    }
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
