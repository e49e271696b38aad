//! gzip files and workbooks.

use super::*;
use std::io::{Cursor, Write};

fn gzip(text: &str) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
}

pub fn zip(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// With the sheets `One` and `Two`, each given as its cells' elements.
pub fn xlsx(one: &str, two: &str) -> Vec<u8> {
    xlsx_with(one, two, "")
}

/// The styles from 1 are a date, a time of day and a duration.
const STYLES: &str = r#"<styleSheet><cellXfs>
    <xf numFmtId="0"/><xf numFmtId="22"/><xf numFmtId="21"/><xf numFmtId="46"/>
    </cellXfs></styleSheet>"#;

pub fn xlsx_with(one: &str, two: &str, calculation: &str) -> Vec<u8> {
    let sheet = |elements: &str| {
        let (cells, merges) =
            elements.split_at(elements.find("<mergeCells").unwrap_or(elements.len()));
        format!("<worksheet><sheetData><row>{cells}</row></sheetData>{merges}</worksheet>")
    };
    let link = |id: &str, kind: &str, target: &str| {
        let kind =
            format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationship Id="{id}" Type="{kind}" Target="{target}"/>"#)
    };
    let links = |all: &[String]| format!("<Relationships>{}</Relationships>", all.concat());
    let sheets = r#"<sheet name="One" r:id="a"/><sheet name="Two" r:id="b"/>"#;
    zip(&[
        ("_rels/.rels", &links(&[link("w", "officeDocument", "xl/workbook.xml")])),
        (
            "xl/workbook.xml",
            &format!("<workbook><sheets>{sheets}</sheets>{calculation}</workbook>"),
        ),
        ("xl/styles.xml", STYLES),
        (
            "xl/_rels/workbook.xml.rels",
            &links(&["a", "b"].map(|id| link(id, "worksheet", &format!("worksheets/{id}.xml")))),
        ),
        ("xl/worksheets/a.xml", &sheet(one)),
        ("xl/worksheets/b.xml", &sheet(two)),
    ])
}

/// Rows of cells, each with how often it repeats. A cell without a value is empty.
fn ods(rows: &[(u32, &[(u32, &str)])]) -> Vec<u8> {
    let cell = |(repeats, value): &(u32, &str)| {
        let value = match *value {
            "" => String::new(),
            "merged" => {
                r#"office:value-type="float" office:value="1" table:number-columns-spanned="2""#
                    .into()
            }
            _ => format!(r#"office:value-type="string" office:string-value="{value}""#),
        };
        format!(r#"<table:table-cell table:number-columns-repeated="{repeats}" {value}/>"#)
    };
    let row = |(repeats, cells): &(u32, &[_])| {
        let cells = String::from_iter(cells.iter().map(cell));
        format!(
            r#"<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>"#
        )
    };
    ods_of(&String::from_iter(rows.iter().map(row)))
}

pub fn ods_of(rows: &str) -> Vec<u8> {
    zip(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &format!(r#"<table:table table:name="One">{rows}</table:table>"#)),
    ])
}

/// The outline or the fault, which must be the same from a pipe that gives a byte at a time.
pub fn unpacked(bytes: &[u8], sheet: Option<&str>) -> String {
    let (start, rest) = bytes.split_at(bytes.len().min(6));
    let bursts = Vec::from_iter(start.chunks(1).chain(rest.chunks(1000)));
    let [whole, piped] = [Lines::of(bytes), Lines::in_bursts(&bursts)].map(|mut lines| {
        let file = read(&mut lines, &Reader { sheet: sheet.map(String::from), ..Reader::new() });
        file.map_or_else(|error| error.to_string(), |file| outline(&file.problem))
    });
    assert_eq!(whole, piped);
    whole
}

const DIAGONAL: &str = r#"<c r="B2"><v>1</v></c><c r="C2"><v>0</v></c>
    <c r="B3"><v>0</v></c><c r="C3"><f>1</f><v>0.99999999999999989</v></c>"#;

#[test]
fn what_is_unpacked_is_read_as_its_text_is() {
    assert_eq!(unpacked(&[gzip("a b\na\n"), gzip("b\n")].concat(), None), "a b / a / b");
    assert_eq!(unpacked(&[gzip("a\na\n"), vec![0; 500]].concat(), None), "a / a");
    assert_eq!(unpacked(b"PK b\nPK b\n", None), "PK b / PK b");
    assert_eq!(unpacked(&xlsx("", DIAGONAL), None), "1 2 / 1 / 2");
    assert_eq!(unpacked(&xlsx(r#"<c r="A1"><v>7</v></c>"#, DIAGONAL), Some("two")), "1 2 / 1 / 2");
    let rows: [(_, &[_]); 3] =
        [(1, &[(1, "a, b"), (1, "c"), (16000, "")]), (2, &[(2, "1")]), (1_000_000, &[(16000, "")])];
    assert_eq!(unpacked(&ods(&rows), None), "a, b c / a, b c / a, b c");
}

#[test]
fn damage_doubt_and_size_are_refused() {
    let packed = gzip("a b\na\nb\n");
    let long = "a\n".repeat(600_000);
    let too_large = "unpacks to over the limit";
    for (bytes, expected) in [
        (packed[..packed.len() - 3].to_vec(), "damaged or cut short"),
        ([&packed[..], b"a\n"].concat(), "damaged or cut short"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0".to_vec(), "save it as xlsx"),
        (zip(&[("a.csv", "1,0\n")]), "no xlsx or ods workbook"),
        (
            xlsx(DIAGONAL, DIAGONAL),
            "`Reader::sheet` with one sheet that is not empty; there are `One`, `Two`",
        ),
        (xlsx(r#"<c r="B4"><f>1</f></c>"#, ""), "One!B4: the formula has no value"),
        (xlsx(r#"<c r="A1" t="e"><v>#N/A</v></c>"#, ""), "One!A1: the cell shows the error `#N/A`"),
        (xlsx(&format!(r#"{DIAGONAL}<c r="C5"><v>7</v></c>"#), ""), "One!C5"),
        (gzip(&long), too_large),
        (xlsx(DIAGONAL, &long), too_large),
        (xlsx(r#"<c r="XFD1048576"><v>1</v></c>"#, ""), too_large),
        (ods(&[(1_000_000, &[(90, "1")])]), too_large),
        (ods(&[(1, &[(1, "1")]), (900_000, &[]), (1, &[(99, ""), (1, "1")])]), too_large),
        (ods(&[(100, &[(100, &long[..50_000])])]), too_large),
    ] {
        let message = unpacked(&bytes, None);
        assert!(message.contains(expected), "{expected}: {message}");
    }
}

#[test]
fn a_merged_mark_is_refused_and_a_merged_title_is_not() {
    let cell = |at, text| format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#);
    let cells = [
        ("A1", "Rota"),
        ("A2", "who"),
        ("B2", "a"),
        ("C2", "b"),
        ("A3", "Ann"),
        ("B3", "x"),
        ("A4", "Bo"),
        ("C4", "x"),
    ];
    let cells = String::from_iter(cells.map(|(at, text)| cell(at, text)));
    let merged = |range| {
        unpacked(
            &xlsx(&format!(r#"{cells}<mergeCells><mergeCell ref="{range}"/></mergeCells>"#), ""),
            None,
        )
    };
    assert_eq!(merged("A1:C1"), "a b / a / b");
    for fault in [merged("B3:C3"), merged("B3:B4")] {
        assert!(fault.contains("One!B3: the cell is merged"), "{fault}");
    }
    let fault = unpacked(
        &ods(&[(1, &[(1, "who"), (1, "a"), (1, "b")]), (1, &[(1, "Ann"), (1, "merged")])]),
        None,
    );
    assert!(fault.contains("One!B2: the cell is merged"), "{fault}");
}
