//! Reading and writing cover files through the library.

use dlx_puzzles::cover::{CoverFile, Format, ObjectiveError, Reader, WriteError, Writer};
use dlx_puzzles::dlx::{Decimal, Problem, Sense};
use std::io::Cursor;

/// Each solution's options, with their labels and costs.
fn solutions(file: &CoverFile) -> Vec<Vec<(usize, Option<&str>, String)>> {
    let describe =
        |option: dlx::OptionId| (option.index(), file.label(option), file.cost(option).to_string());
    let solutions = file.problem().solutions();
    let mut all: Vec<_> =
        solutions.map(|it| it.options().iter().copied().map(describe).collect()).collect();
    all.sort();
    all
}

fn written(writer: &Writer<'_>, format: Format) -> Result<Cursor<Vec<u8>>, WriteError> {
    let mut text = Vec::new();
    writer.write(&mut text, format).map(|()| Cursor::new(text))
}

#[test]
fn each_format_gives_back_what_it_holds_and_refuses_the_rest() {
    use Format::{Indices, Knuth, Matrix, Sets};
    for (text, formats) in [
        (
            "a b c\na b // one, \"two\"\nc // # 2\nb c // 3\na // x\n",
            &[Knuth, Matrix, Indices, Sets][..],
        ),
        ("1 0 x\n1 0 // p\nx // q\n", &[Knuth, Indices, Sets]),
        ("0 1\n1 // p\n0 // q\n", &[Knuth, Matrix, Indices, Sets]),
        ("a cost\na |-1.50 // p\ncost |2 // q\na cost |0 // r\n", &[Knuth, Matrix, Indices, Sets]),
        ("a b | x\na x:red |1\nb x:red |2.5\nb x:blue // odd\nx\n", &[Knuth, Indices]),
        ("2:|a 0:1|long_name\na\na long_name\na\n", &[Knuth]),
        ("a b\na\nb\n2|a b\n", &[Knuth]),
        ("1|a|2.5: 0|b|:3\na\na 4|b |1\n", &[Knuth]),
    ] {
        let file = Reader::new().read("in", text.as_bytes()).unwrap();
        assert!(!solutions(&file).is_empty());
        for format in [Knuth, Matrix, Indices, Sets] {
            let written = written(&file.writer(), format);
            if !formats.contains(&format) {
                assert!(
                    matches!(written, Err(WriteError::Unsupported { .. })),
                    "{text} {format:?}"
                );
                continue;
            }
            let mut reader = Reader::new().format(format);
            if format == Matrix && file.has_costs() {
                reader = reader.cost_column("cost_");
            }
            let again = reader.read("out", written.unwrap()).unwrap();
            assert_eq!(solutions(&again), solutions(&file), "{text} {format:?}");
            if format == Knuth {
                assert_eq!(again.problem().fingerprint(), file.problem().fingerprint());
            }
        }
    }
}

#[test]
fn names_that_knuth_s_format_cannot_hold_are_replaced() {
    let mut builder = Problem::builder();
    let items =
        [builder.primary("early shift"), builder.primary("a//b"), builder.unnamed_primary()];
    let barred = builder.primary_times("barred", 0..=0);
    builder.option().items(items).item(barred).add().unwrap();
    builder.option().items(items).add().unwrap();
    let problem = builder.build().unwrap();
    let costs = [Decimal::ONE, Decimal::new(-25, 1)];
    let writer = Writer::new(&problem).costs(&costs).labels(|_| Some("two\nlines"));
    let again = Reader::new().read("out", written(&writer, Format::Knuth).unwrap()).unwrap();
    assert_eq!(solutions(&again), [[(1, Some("two lines"), "-2.5".to_owned())]]);
}

#[test]
fn faults_and_warnings_have_their_place() {
    let error = Reader::new().read("x.dlx", "a b\na zed\n".as_bytes()).unwrap_err();
    assert_eq!((&*error.file, error.line, error.column), ("x.dlx", Some(2), Some(3)));
    let file = Reader::new().secondary("b").read("x.csv", "a,b\n1,0\n0,1\n".as_bytes()).unwrap();
    assert_eq!(Vec::from_iter(file.warnings().iter().map(|it| it.line)), [Some(3)]);
    assert!(Reader::new().read_path("no-such-file").unwrap_err().cause.starts_with("cannot open"));
    let contrary = Reader::new().format(Format::Sets).cost_column("price");
    assert!(contrary.read("x", "a\n".as_bytes()).unwrap_err().cause.contains("is for matrices"));
}

#[test]
fn a_gain_that_no_solution_can_have_is_no_objective() {
    let file = Reader::new().read("in", "a | x\na |1\nx |-5\n".as_bytes()).unwrap();
    let lost = file.objective(Sense::Minimise);
    assert!(matches!(lost, Err(ObjectiveError::LostGain(option)) if option.index() == 1));
    assert_eq!(file.objective(Sense::Maximise).unwrap().best().unwrap().0, Decimal::ONE);
}
