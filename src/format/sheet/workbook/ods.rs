//! OpenDocument's workbooks.
//!
//! calamine reads these too. But it joins a text box to its cell's text, gives no merged cells, and
//! holds every copy of a cell that a few bytes say is repeated.

use super::{Archive, Filling, Request, Tab};
use crate::format::sheet::{CellKind, cells, clock};
use crate::format::text::packed::within_limit;
use crate::format::text::{InputError, quoted};
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use std::collections::HashSet;
use std::error::Error;
use std::io::read_to_string;

type Xml<'a> = quick_xml::Reader<&'a [u8]>;
type Fallible<T> = Result<T, Box<dyn Error>>;

pub fn read(archive: &mut Archive<'_>, request: Request<'_>) -> Result<Vec<Tab>, InputError> {
    tabs(archive, request).map_err(|why| request.unreadable(why))
}

fn tabs(archive: &mut Archive<'_>, request: Request<'_>) -> Fallible<Vec<Tab>> {
    let content = read_to_string(archive.by_name("content.xml")?)?;
    let mut xml = Xml::from_str(&content);
    xml.config_mut().expand_empty_elements = true;
    let mut tabs = Vec::new();
    let mut style = String::new();
    let mut hidden_styles = HashSet::new();
    loop {
        let tag = match xml.read_event()? {
            Event::Eof => return Ok(tabs),
            Event::Start(tag) => tag,
            _ => continue,
        };
        match tag.name().as_ref() {
            "style:style" => style = attribute(&tag, "style:name")?,
            "style:table-properties" if attribute(&tag, "table:display")? == "false" => {
                hidden_styles.insert(style.clone());
            }
            "table:table" => {
                let name = attribute(&tag, "table:name")?;
                let is_visible = !hidden_styles.contains(&attribute(&tag, "table:style-name")?);
                let mut sheet = Ok(Filling::new(request, &name));
                let is_wanted = request.wants(&name, is_visible);
                if is_wanted {
                    read_rows(&mut xml, &mut sheet)?;
                }
                let sheet = is_wanted.then(|| sheet.map(Filling::finish));
                tabs.push(Tab { name, is_visible, sheet });
            }
            _ => {}
        }
    }
}

/// Reads up to the end of the table, or up to the sheet's first fault.
fn read_rows(xml: &mut Xml<'_>, sheet: &mut Result<Filling, InputError>) -> Fallible<()> {
    let mut row = 0;
    let mut row_copies = 1;
    let mut column = 0;
    let mut cells = Vec::new();
    while let Ok(filling) = sheet {
        match xml.read_event()? {
            Event::Start(tag) if tag.name().as_ref() == "table:table-row" => {
                row_copies = count(&tag, "table:number-rows-repeated")?;
                column = 0;
                cells.clear();
            }
            Event::Start(tag) if tag.name().as_ref().ends_with("table-cell") => {
                let cell = RepeatedCell::read(xml, &tag, column)?;
                column += cell.copies;
                // A merged cell hides those that it covers.
                let is_shown = tag.name().as_ref() == "table:table-cell";
                cells.extend(Some(cell).filter(|it| is_shown && it.content != CellContent::Empty));
            }
            Event::End(tag) if tag.name().as_ref() == "table:table-row" => {
                let mut copies = (row..row + row_copies).take_while(|_| !cells.is_empty());
                let outcome =
                    copies.try_for_each(|row| cells.iter().try_for_each(|it| it.put(row, filling)));
                if let Err(fault) = outcome {
                    *sheet = Err(fault);
                }
                row += row_copies;
            }
            Event::Start(tag) if tag.name().as_ref() == "table:shapes" => {
                xml.read_to_end(tag.name())?;
            }
            Event::End(tag) if tag.name().as_ref() == "table:table" => break,
            Event::Eof => return Err("the sheet is cut short".into()),
            _ => {}
        }
    }
    Ok(())
}

#[derive(PartialEq, Eq)]
enum CellContent {
    Empty,
    Typed(CellKind, String),
    Uncomputed,
    Error(String),
}

struct RepeatedCell {
    column: usize,
    copies: usize,
    height: u64,
    width: usize,
    content: CellContent,
}

impl RepeatedCell {
    fn read(xml: &mut Xml<'_>, tag: &BytesStart<'_>, column: usize) -> Fallible<Self> {
        let mut cell = Self { column, copies: 1, height: 1, width: 1, content: CellContent::Empty };
        let shown = paragraphs(xml)?;
        let mut typed = None;
        let mut is_formula = false;
        let mut has_value = !shown.is_empty();
        let mut is_error = false;
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute?;
            let value = &*attribute.value;
            let time =
                |text: Option<String>| Some((CellKind::Time, text.unwrap_or(value.to_owned())));
            match attribute.key.as_ref() {
                "table:number-columns-repeated" => cell.copies = value.parse::<u16>()?.into(),
                "table:number-columns-spanned" => cell.width = value.parse::<u16>()?.into(),
                "table:number-rows-spanned" => cell.height = value.parse::<u32>()?.into(),
                "table:formula" => is_formula = true,
                "calcext:value-type" => is_error = value == "error",
                "office:value" => typed = Some(cells::number(value.parse()?)),
                "office:boolean-value" => typed = Some((CellKind::Truth, value.to_lowercase())),
                "office:date-value" => typed = time(clock::of_iso_date(value)),
                "office:time-value" => typed = time(clock::of_iso_duration(value)),
                "office:string-value" if typed.is_none() => {
                    typed = Some((CellKind::Text, cells::tidied(&unescape(value)?)));
                }
                _ => {}
            }
        }
        // A formula that gives empty text has an empty paragraph, and no other value.
        has_value |= typed.is_some();
        cell.content = match typed.unwrap_or_else(|| (CellKind::Text, cells::tidied(&shown))) {
            _ if is_error => CellContent::Error(shown),
            _ if is_formula && !has_value => CellContent::Uncomputed,
            (_, text) if text.is_empty() => CellContent::Empty,
            (kind, text) => CellContent::Typed(kind, text),
        };
        Ok(cell)
    }

    fn put(&self, row: u64, sheet: &mut Filling) -> Result<(), InputError> {
        if self.height > 1 || self.width > 1 {
            sheet.merge(row, self.column, self.height, self.width);
        }
        (self.column..self.column + self.copies).try_for_each(|column| match &self.content {
            CellContent::Empty => Ok(()),
            CellContent::Typed(kind, text) => sheet.put(row, column, *kind, text),
            CellContent::Uncomputed => Err(sheet.uncomputed(row, column)),
            CellContent::Error(text) => {
                let cause = format!("the cell shows the error {}", quoted(text.trim_ascii()));
                Err(sheet.error(row, column, cause))
            }
        })
    }
}

/// Reads to the end of a cell. Each of its own paragraphs ends a line; notes and drawings are skipped.
fn paragraphs(xml: &mut Xml<'_>) -> Fallible<String> {
    let mut text = String::new();
    let mut depth = 0;
    loop {
        match xml.read_event()? {
            Event::Start(tag) if !tag.name().as_ref().starts_with("text:") => {
                xml.read_to_end(tag.name())?;
            }
            Event::Start(tag) => {
                depth += 1;
                match tag.name().as_ref() {
                    "text:s" => {
                        let spaces = count(&tag, "text:c")?;
                        within_limit(text.len() as u64 + spaces)?;
                        text.extend(std::iter::repeat_n(' ', spaces as usize));
                    }
                    "text:tab" => text.push('\t'),
                    "text:line-break" => text.push('\n'),
                    _ => {}
                }
            }
            Event::Text(piece) if depth > 0 => text += &piece.xml10_content(),
            Event::CData(piece) if depth > 0 => text += &piece.xml10_content(),
            Event::GeneralRef(name) if depth > 0 => {
                text += &unescape(&format!("&{};", name.xml10_content()))?;
            }
            Event::End(_) | Event::Eof if depth == 0 => return Ok(text),
            Event::End(_) | Event::Eof => {
                depth -= 1;
                text.extend((depth == 0).then_some('\n'));
            }
            _ => {}
        }
    }
}

/// It is empty if the tag has none.
fn attribute(tag: &BytesStart<'_>, name: &str) -> Fallible<String> {
    let written = tag.try_get_attribute(name)?.map(|it| it.value).unwrap_or_default();
    Ok(unescape(&written)?.into_owned())
}

/// It is 1 if the tag has none.
fn count(tag: &BytesStart<'_>, name: &str) -> Fallible<u64> {
    let given = tag.try_get_attribute(name)?.map(|it| it.value.parse::<u32>());
    Ok(given.transpose()?.unwrap_or(1).into())
}
