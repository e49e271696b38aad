//! Cells as planners type them, and one table from every source.

use super::doubts::{under, with_flags};
use super::packed::{ods_of, xlsx, xlsx_with};
use super::*;
use crate::format::sheet::{Cell, Frame, column_letters, csv};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn read_under(flags: &str, bytes: impl AsRef<[u8]>) -> Result<CoverFile, InputError> {
    with_flags(flags, |settings| read_with(bytes, settings))
}

fn column(separator: u8, cells: &[&str]) -> String {
    let between = char::from(separator);
    let row =
        |(at, cell): (usize, &&str)| format!("r{at}{between}{}\n", csv::cell(cell, separator));
    format!("id{between}x\n{}", String::from_iter(cells.iter().enumerate().map(row)))
}

#[test]
fn costs_are_read_as_they_are_shown() {
    for (separator, cells, expected) in [
        (
            b',',
            &["$1,350.00", "$980.00", "1,000", "($5.00)", "$ -"][..],
            "1350.00 980.00 1000 -5.00 0",
        ),
        (b',', &["$1,350", "-$4", "£7"], "`£7` has no `$`"),
        (b',', &["$1,350", "-$4", "$-4"], "1350 -4 -4"),
        (b',', &["1,234,567", "12,34,567", "1.250"], "1234567 1234567 1.250"),
        (b';', &["1.250", "1.250,50 €", "1 000,5", "7"], "1250 1250.50 1000.5 7"),
        (b',', &["1'350.50"], "1350.50"),
        (b',', &["40%", "12.5 %", "0"], "0.4 0.125 0"),
        (b',', &["40%", "40"], "`40` has no `%`"),
        (b',', &["1.5", "2,5"], "differ in their decimal marks"),
        (b',', &["1,2,3"], "is not a cost"),
        (b',', &["1 2"], "is not a cost"),
        (b',', &["7:30"], "is not a cost"),
    ] {
        match read_under("items=id cost=x", column(separator, cells)) {
            Ok(file) => {
                let costs = Vec::from_iter(file.options().map(|it| file.cost(it).to_string()));
                assert_eq!(costs.join(" "), expected);
            }
            Err(error) => assert!(error.cause.contains(expected), "{cells:?}: {error}"),
        }
    }
}

#[test]
fn a_name_is_not_divided_at_its_own_comma() {
    for cells in [
        &["Art, Craft & Design", "Art", "Music"][..],
        &["Art, Music", "Music, Art, Craft & Design", "Art", "Music"],
        &["N1, RN", "N2, RN", "RN", "N3"],
        &["Monday, March 1", "Tuesday, March 2", "Holiday"],
        &["Mon, early", "Mon, late", "Tue, early", "Tue, late", "Off"],
        &["a, b", "b, c", "c, a", "Lee, Ann"],
    ] {
        for flags in ["items=x", "items=id,x"] {
            let read = under(flags, &column(b',', cells));
            assert!(read.contains("may be one item or several"), "{cells:?}: {read}");
        }
    }
    let lists = column(b',', &["a, b", "b, c", "c, a, rare"]);
    assert_eq!(under("items=x", &lists), "a b c rare / a b / b c / c a rare");
    assert!(under("items=id,x", &lists).contains("line 4, column B"));
    let headed = "\"who, where\",\"kg, net\"\nA,2\n";
    let settings = &Reader::new().items("who, where").weights("who, where=kg, net");
    assert_eq!(outline(&read_with(headed, settings).unwrap().problem), "A / 2|A");
}

#[test]
fn marks_and_placeholders_with_two_meanings_are_refused() {
    assert_eq!(under("", "who,a,b\nP,✔\u{fe0f},❌\nQ,✗,☑\n"), "a b / a / b");
    assert_eq!(under("items=x exact-names", "x\nNA\nEU\n"), "NA EU / NA / EU");
    assert_eq!(under("items=x", "x,y\n—,1\nNa,2\n"), "Na /  / Na");
    for (flags, text, expected) in [
        ("", "who,a,b\nP,✓,x\nQ,X,✓\n", "line 2, column C: beside ticks, `x` may mean"),
        ("", "who,a,b\nP,❌,\nQ,,❌\n", "line 2, column B: without ticks"),
        ("", "who,a,b\nP,x,❌\nQ,❌,x\n", "line 2, column C: without ticks"),
        ("", "who,a,b,c\nP,Yes,No,Maybe\nQ,No,Yes,\n", "column D: `Maybe` is not"),
        ("", "who,a,b,c\nP,if need be,x,\nQ,if need be,,x\n", "column B: `if need be` is not"),
        ("", "who,a,b,c\nP,x,,peut-être\nQ,,x,\nR,x,x,\n", "column D: `peut-être` is not"),
        ("", "who,a,b,c\nP,1,0,tbc\nQ,0,1,\n", "column D: `tbc` is not"),
        ("", ",Sat 5,,Sun 6\n,am,pm,am\nP,OK,,OK\nQ,,OK,\n", "line 2: the header seems to go on"),
        ("items=x", "x\na\nN/A\n", "line 3, column A: `N/A` may be a name, or stand for nothing"),
        ("items=x", "x\na;none\n", "`none` may be a name"),
        ("items=x options=w", "w,x\nTBD,a\n", "`TBD` may be a name"),
    ] {
        let message = under(flags, text);
        assert!(message.contains(expected), "{text:?} gave: {message}");
    }
}

#[test]
fn a_row_that_is_there_twice_is_not_chosen_twice() {
    for (flags, text) in [
        ("items=p,r cost=c times=2", "p,r,c\n1,K,0\n1,L,4\n1,K,0\n"),
        ("items=p,r cost=c times=0:2", "p,r,c\n1,K,0\n1,L,4\n1,K,3\n"),
        ("items=p,r soft=:1", "p,r\n1,K\n1,L\n1,K\n"),
        ("times=2", "who,a\nAnn,1\nBo,1\nAnn,1\n"),
    ] {
        assert!(under(flags, text).contains("line 4: the row repeats line 2"), "{text:?}");
    }
    assert_eq!(under("times=2", "a,b\n1,1\n1,1\n"), "2:2|a 2:2|b / a b / a b");
    assert_eq!(under("items=p times=2", "n,p\n1,K\n2,K\n"), "2:2|K / K / K");
    let file = read_under("items=p", "p\nK\nK\n").unwrap();
    assert!(file.warnings()[0].cause.contains("counts again"));
}

#[test]
fn decimal_weights_count_in_whole_steps() {
    let table = "day,who,hours\nmon,A,7.5\ntue,A,4.25\ntue,B,8\n";
    let flags = "items=day,who weights=who=hours times=who=0:11.75 soft=who=:20";
    assert_eq!(
        under(flags, table),
        "day=mon day=tue 0:47|who=A|:5 0:47|who=B|:5 / day=mon 30|who=A |0 / day=tue 17|who=A |0 / day=tue 32|who=B |0"
    );
    assert_eq!(under("weights=h at-most=max", "who;h\nA;0,5\nB;2\nmax;2,5\n"), "0:5|h / h / 4|h");
    assert_eq!(under("weights=h times=0:8", "who,h\nA,7.333333333333333\n"), "0:24|h / 22|h");
    assert!(under("weights=h", "who,h\nA,0.7310585786301\n").contains("round them"));
    assert!(under("times=1.5", "a\na\n").contains("its bounds must be whole"));
}

#[test]
fn long_cells_and_printed_rows_stay_text() {
    let long = format!("who,a,note\nAnn,1,\"{}\"\nBo,1,\n", "a \"\"line\"\"\n".repeat(120));
    assert_eq!(under("", &long), "a / a / a");
    let stray = "who,a,note\nAnn,1,\"open\nBo,1,\nCy,1,\"a, b\"\n";
    assert!(under("", stray).contains("line 2: a quote is not closed"));
    let cells = ["-E1", "+E5", "=A1", "@x", "+44 20 79", "-1e5", "-$4", "-"];
    let file = read_under("items=id", column(b',', &cells)).unwrap();
    let shown = Vec::from_iter(file.options().map(|it| &file.text(it)[3..]));
    assert_eq!(shown, ["'-E1", "'+E5", "'=A1", "'@x", "'+44 20 79", "-1e5", "-$4", "-"]);
}

fn text_cell(at: &str, text: &str) -> String {
    format!(r#"<c r="{at}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>"#)
}

fn ods_row(cells: &str) -> String {
    format!("<table:table-row>{cells}</table:table-row>")
}

fn ods_cell(attributes: &str, content: &str) -> String {
    format!("<table:table-cell {attributes}>{content}</table:table-cell>")
}

/// The outline or the fault of a column `x` of items.
fn items_of(workbook: Vec<u8>) -> String {
    read_under("items=x", workbook).map_or_else(|it| it.to_string(), |it| outline(&it.problem))
}

#[test]
fn an_xlsx_cell_is_what_it_shows_or_is_refused() {
    let under_x = |cells: &str| format!("{}{cells}", text_cell("A1", "x"));
    let number = |row, digits| format!(r#"<c r="A{row}"><v>{digits}</v></c>"#);
    let ids = |one, two| items_of(xlsx(&under_x(&(number(2, one) + &number(3, two))), ""));
    assert_eq!(ids("1234567890123456", "1234567890123457").matches(' ').count(), 5);
    assert!(
        ids("1234567890123450", "1234567890123450").contains("One!A2: `1234567890123450` is kept")
    );
    assert!(ids("9234567890123455", "9234567890123457").contains("may have lost its last digits"));

    let zero = under_x(r#"<c r="A2"><f>B2*C2</f><v>0</v></c>"#);
    assert_eq!(items_of(xlsx(&zero, "")), "0 / 0");
    let uncomputed = xlsx_with(&zero, "", r#"<calcPr calcId="124519" fullCalcOnLoad="1"/>"#);
    assert!(items_of(uncomputed).contains("One!A2: the formula has no value yet"));
    let empty_text = under_x(&(number(2, "5") + r#"<c r="A3" t="str"><f>""</f><v></v></c>"#));
    assert_eq!(items_of(xlsx(&empty_text, "")), "5 / 5");

    let cells = [("A1", "a"), ("B1", "b"), ("C1", "c"), ("A2", "x"), ("C3", "x")];
    let cells = String::from_iter(cells.map(|(at, text)| text_cell(at, text)));
    let merged = xlsx(&format!(r#"{cells}<mergeCells><mergeCell ref="A2:B2"/></mergeCells>"#), "");
    assert!(read_under("", merged).unwrap_err().to_string().contains("One!A2: the cell is merged"));
}

#[test]
fn an_ods_cell_has_only_its_own_text() {
    let under_x = |attributes: &str, content: &str| {
        let rows = [ods_cell("", "<text:p>x</text:p>"), ods_cell(attributes, content)];
        items_of(ods_of(&String::from_iter(rows.map(|it| ods_row(&it)))))
    };
    let note = "<office:annotation><text:p>ask</text:p></office:annotation>";
    let text = "<text:p>R<text:span>&amp;</text:span>D</text:p>";
    let shape = "<draw:custom-shape><text:p>check this</text:p></draw:custom-shape>";
    assert_eq!(under_x("", &[note, text, shape].concat()), "R&D / R&D");
    assert!(under_x(r#"table:formula="of:=1""#, "").contains("One!A2: the formula has no value"));
    let error = under_x(r#"calcext:value-type="error""#, "<text:p>#DIV/0!</text:p>");
    assert!(error.contains("One!A2: the cell shows the error `#DIV/0!`"), "{error}");
}

/// One cell as each source has it.
#[derive(Clone, Copy, Debug)]
enum Typed {
    Text(&'static str),
    Number(f64),
    Truth(bool),
    /// Its text, its style and days in xlsx, and its attribute in ods.
    Time(&'static str, u8, f64, &'static str),
}

const TIMES: [Typed; 4] = [
    Typed::Time("2027-03-01", 1, 46447.0, r#"office:date-value="2027-03-01T00:00:00""#),
    Typed::Time("2027-03-01T07:30:00", 1, 46447.3125, r#"office:date-value="2027-03-01T07:30:00""#),
    Typed::Time("07:20:00", 2, 0.305555555555556, r#"office:time-value="PT07H19M59.999999S""#),
    Typed::Time("36:00:00", 3, 1.5, r#"office:time-value="P1DT12H00M00S""#),
];

impl Typed {
    fn in_csv(self) -> String {
        match self {
            Self::Text(text) | Self::Time(text, ..) => csv::cell(text, b',').into(),
            Self::Number(number) => number.to_string(),
            Self::Truth(truth) => truth.to_string(),
        }
    }

    fn in_xlsx(self, at: &str) -> String {
        match self {
            Self::Text(text) => text_cell(at, text),
            Self::Number(number) => format!(r#"<c r="{at}"><v>{number:.17e}</v></c>"#),
            Self::Truth(truth) => format!(r#"<c r="{at}" t="b"><v>{}</v></c>"#, u8::from(truth)),
            Self::Time(_, style, days, _) => {
                format!(r#"<c r="{at}" s="{style}"><v>{days}</v></c>"#)
            }
        }
    }

    fn in_ods(self) -> String {
        match self {
            Self::Text(text) => ods_cell(
                "",
                &format!("<text:p>{}</text:p>", text.replace('\n', "</text:p><text:p>")),
            ),
            Self::Number(number) => ods_cell(&format!(r#"office:value="{number}""#), ""),
            Self::Truth(truth) => ods_cell(&format!(r#"office:boolean-value="{truth}""#), ""),
            Self::Time(.., attribute) => ods_cell(attribute, ""),
        }
    }

    fn in_frame(self) -> Cell<'static> {
        match self {
            Self::Text(text) => Cell::Text(text.into()),
            Self::Number(number) => Cell::Float(number),
            Self::Truth(truth) => Cell::Truth(truth),
            Self::Time(text, ..) => Cell::Time(text.into()),
        }
    }
}

/// For each source, the problem and its costs, or else the cause of the refusal.
fn from_every_source(
    flags: &str,
    header: &[&'static str],
    body: &[Vec<Typed>],
) -> [Result<String, String>; 4] {
    let header = Vec::from_iter(header.iter().map(|&name| Typed::Text(name)));
    let rows = || [&header].into_iter().chain(body);
    let line = |row: &Vec<Typed>| Vec::from_iter(row.iter().map(|it| it.in_csv())).join(",") + "\n";
    let mut cells = String::new();
    for (row, number) in rows().zip(1..) {
        let at = |column| format!("{}{number}", column_letters(column));
        cells.extend(row.iter().enumerate().map(|(column, cell)| cell.in_xlsx(&at(column))));
    }
    let ods_rows = rows().map(|row| ods_row(&String::from_iter(row.iter().map(|it| it.in_ods()))));
    let mut frame = Frame::new("", header.iter().map(|it| it.in_frame()));
    body.iter().for_each(|row| frame.push_row(Cell::Empty, row.iter().map(|it| it.in_frame())));
    [
        read_under(&format!("matrix {flags}"), String::from_iter(rows().map(line))),
        read_under(flags, xlsx(&cells, "")),
        read_under(flags, ods_of(&String::from_iter(ods_rows))),
        with_flags(flags, |it| read_sheet(&frame.0, &it.clone().header(true))),
    ]
    .map(|read| {
        // Each source has its own name for a repeated row's place, and a frame gets its own advice.
        let shared = |cause: &str| {
            let end = ["repeats", "; if its cells name"].iter().find_map(|it| cause.find(it));
            cause[..end.unwrap_or(cause.len())]
.replace("it belongs in the index", "name it with `Reader::labels`")
.replace("drop the columns that are no items, and fill the others with 0s and 1s", "list the columns that are no items with `Reader::labels`, or say `Reader::labels(\"none\")`")
        };
        let file = read.map_err(|it| shared(&it.cause))?;
        let costs = file.options().map(|it| file.cost(it).normalize().to_string());
        Ok(format!("{} {:?}", outline(&file.problem), Vec::from_iter(costs)))
    })
}

/// Mostly `usual` cells, and now and then one of the `odd` ones.
fn cells(usual: Vec<Typed>, odd: &[&'static str]) -> BoxedStrategy<Typed> {
    let odd = Vec::from_iter(odd.iter().map(|&text| Typed::Text(text)));
    prop_oneof![15 => select(usual), 1 => select(odd)].boxed()
}

fn texts(texts: &[&'static str]) -> Vec<Typed> {
    texts.iter().map(|&text| Typed::Text(text)).collect()
}

fn amounts() -> BoxedStrategy<Typed> {
    let numbers = [0.0, 1.0, 0.1, 7.5, 12.0, 1350.25].map(Typed::Number);
    cells(numbers.to_vec(), &["", "-", "$1,350.00", "40%", "soon"])
}

fn tables() -> impl Strategy<Value = Vec<Vec<Typed>>> {
    let names = [texts(&["Ann", "Bo ", "Zoë\u{a0}B"]), vec![Typed::Number(17.0)]].concat();
    let who = cells(names, &["", "ann", "Lee, Ann", "N/A", "Total", "A\nB"]);
    let row = vec![who, cells(TIMES.to_vec(), &["-", "Mon; Tue"]), amounts(), amounts()];
    vec(row, 1..6)
}

fn matrices() -> impl Strategy<Value = Vec<Vec<Typed>>> {
    let sorts = vec![
        vec![Typed::Number(0.0), Typed::Number(1.0)],
        vec![Typed::Truth(false), Typed::Truth(true)],
        texts(&["x", "-"]),
        texts(&["✓", "❌"]),
        texts(&["Yes", "no"]),
    ];
    select(sorts).prop_flat_map(|marks| {
        let mark = || cells(marks.clone(), &["", "x", "Maybe", "2"]);
        let who = cells(texts(&["Ann", "Bo", "Cy", "Di"]), &["Total", "Required"]);
        vec(vec![who, select(marks.clone()).boxed(), mark(), mark(), amounts()], 2..6)
    })
}

#[test]
fn one_table_is_one_problem_or_one_refusal_from_every_source() {
    let config = ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let table = "items=who,day weights=who=hours cost=pay times=0:20";
    for (flags, header, bodies) in [
        (table, &["who", "day", "hours", "pay"][..], tables().boxed()),
        ("cost=pay times=1:", &["who", "a", "b", "c", "pay"], matrices().boxed()),
    ] {
        let read = std::cell::Cell::new(0);
        proptest!(config.clone(), |(body in bodies.clone())| {
            let [from_csv, others @ ..] = from_every_source(flags, header, &body);
            prop_assert_eq!(others, [from_csv.clone(), from_csv.clone(), from_csv.clone()]);
            read.set(read.get() + u32::from(from_csv.is_ok()));
        });
        assert!((20..140).contains(&read.get()), "{} of the tables were read", read.get());
    }
}
