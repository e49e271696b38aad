//! From lines to the events of JSON values, of which a file may hold one after another.

use super::gather::Gatherer;
use crate::format::sudoku::prose;
use crate::format::text::{InputError, Line};
use json_event_parser::{JsonEvent, LowLevelJsonParser};

/// The most containers within each other.
const DEPTH_LIMIT: usize = 128;

#[derive(Default)]
pub struct Syntax {
    parser: LowLevelJsonParser,
    depth: usize,
    /// The line on which the open value starts.
    start: u64,
    /// How many values there have been, and whether any took more than a line.
    values: u64,
    spans_lines: bool,
    /// The open value is NumPy's.
    is_repr: bool,
    /// The input has ended within a value.
    pub is_cut_short: bool,
}

impl Syntax {
    pub fn is_between_values(&self) -> bool {
        self.depth == 0
    }

    pub fn is_nested(&self) -> bool {
        self.depth > 1
    }

    /// A fault ends the reading, but where each line is a value it costs only its own.
    pub fn take(&mut self, line: Line<'_>, gatherer: &mut Gatherer) -> Result<(), InputError> {
        let text = line.text.trim_ascii();
        if text.is_empty() || text.starts_with("```") || prose::is_comment(text.as_bytes()) {
            return Ok(());
        }
        let has_a_value_a_line = self.values > 0 && !self.spans_lines && self.depth == 0;
        let found = gatherer.found.len();
        if self.depth == 0 {
            self.is_repr = text.trim_start_matches('[').starts_with("array(");
        }
        // Python writes `NaN` in JSON too.
        let text =
            if self.is_repr { from_repr(line.text) } else { line.text.replace("NaN", "null") };
        let parsed = self.parse(&(text + "\n"), line, gatherer);
        // An opening bracket alone starts a value of many lines.
        let is_cut = self.depth > 0 && line.text.trim_ascii().len() > 2 && gatherer.has_met_a_key;
        let cause = match parsed {
            Ok(()) if !(has_a_value_a_line && is_cut) => return Ok(()),
            Ok(()) => "not valid JSON: the line ends within a value".to_owned(),
            Err(fault) if has_a_value_a_line && gatherer.has_met_a_key => fault.cause,
            Err(fault) => return Err(fault),
        };
        let is_prose = !line.text.contains(['{', '[', '"'])
            && !line.text.contains(|c: char| c.is_ascii_digit());
        (self.parser, self.depth) = (LowLevelJsonParser::new(), 0);
        gatherer.abandon(found, (!is_prose).then_some((line.number, cause)));
        Ok(())
    }

    /// `text` is the line, with its end.
    fn parse(
        &mut self,
        text: &str,
        line: Line<'_>,
        gatherer: &mut Gatherer,
    ) -> Result<(), InputError> {
        let mut rest = text.as_bytes();
        loop {
            if self.depth == 0 {
                rest = rest.trim_ascii_start();
                let after_comma = rest.strip_prefix(b",").filter(|_| self.values > 0);
                rest = after_comma.unwrap_or(rest).trim_ascii_start();
                self.start = line.number;
            }
            let at = text.len() - rest.len();
            let fault = |cause: &str| {
                let error = line.error(format_args!("not valid JSON: {cause}"));
                error.at_column(text.get(..at).map_or(0, |before| before.chars().count()) + 1)
            };
            if self.depth == 0 && !matches!(rest, [] | [b'[' | b'{', ..]) {
                return Err(fault("expected `[` or `{`"));
            }
            let result = self.parser.parse_next(rest, false);
            rest = &rest[result.consumed_bytes..];
            let event = match result.event {
                Some(Ok(event)) => event,
                // The parser goes on rightly after this one, which Python's lists often have.
                Some(Err(error)) if error.message().starts_with("Trailing commas") => continue,
                Some(Err(error)) => return Err(fault(error.message())),
                None if rest.trim_ascii().is_empty() => return Ok(()),
                None => return Err(fault("the line ends within a string or a word")),
            };
            match event {
                JsonEvent::StartArray | JsonEvent::StartObject => self.depth += 1,
                JsonEvent::EndArray | JsonEvent::EndObject => self.depth -= 1,
                _ => {}
            }
            if self.depth > DEPTH_LIMIT {
                return Err(
                    line.error(format!("over the limit of {DEPTH_LIMIT} levels of brackets"))
                );
            }
            if !gatherer.take(event, line.number) {
                return Err(line.error("a row of a grid, outside any grid"));
            }
            if self.depth == 0 {
                self.parser = LowLevelJsonParser::new();
                self.values += 1;
                self.spans_lines |= self.start != line.number;
            }
        }
    }

    /// The fault, if the input may not end here.
    pub fn finish(&mut self) -> Option<String> {
        self.is_cut_short = self.depth > 0;
        let start = self.start;
        self.is_cut_short.then(|| format!("not valid JSON: the value from line {start} never ends"))
    }
}

/// A line of `array([[5., nan], …], dtype=float32)` as JSON.
fn from_repr(text: &str) -> String {
    let without_keywords = text.split(')').map(|piece| {
        let keyword = ["shape=", "dtype="].iter().filter_map(|key| piece.find(key)).min();
        keyword.map_or(piece, |at| piece[..at].trim_end_matches([' ', ',']))
    });
    let text = String::from_iter(without_keywords).replace("array(", "").replace('\'', "\"");
    text.replace("nan", "null").replace("None", "null").replace(".,", ",").replace(".]", "]")
}
