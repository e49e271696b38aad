//! A bare list of sets, one on each line. The items are whatever the sets name.

use crate::format::cover_file::draft::Draft;
use crate::format::cover_file::rows::{Items, Rows};
use crate::format::cover_file::{
    self, CoverFile, ITEM_LIMIT, Settings, over_limit, trailing_comment,
};
use crate::format::text::{InputError, Line, quoted};
use std::collections::HashMap;
use std::sync::Arc;

const OPENING: [char; 3] = ['{', '[', '('];
const CLOSING: [char; 3] = ['}', ']', ')'];

pub struct Reader<'a> {
    secondary: &'a [String],
    columns: HashMap<String, usize>,
    rows: Rows,
    draft: Draft,
}

impl<'a> Reader<'a> {
    pub fn new(settings: Settings<'a>) -> Self {
        let draft = Draft::new(settings);
        Self {
            secondary: settings.secondary,
            columns: HashMap::new(),
            rows: Rows::default(),
            draft,
        }
    }

    fn take_name(&mut self, name: &str) -> Result<(), String> {
        if name.contains([' ', '\t']) {
            return Err(format!("{} has a space, in a line that commas divide", quoted(name)));
        }
        if name.contains(OPENING) || name.contains(CLOSING) || name.contains([':', '|', '=']) {
            return Err(format!("the name {} holds a bracket, `:`, `|` or `=`", quoted(name)));
        }
        let next = self.columns.len();
        let column = match self.columns.get(name) {
            Some(&column) => column,
            None if next == ITEM_LIMIT => return Err(over_limit(ITEM_LIMIT, "items")),
            None => *self.columns.entry(name.to_owned()).or_insert(next),
        };
        self.rows.push(column);
        Ok(())
    }
}

/// The name and the members of `A = {1, 2}`, `A: 1 2` or `1 2`.
fn split(text: &str) -> (&str, &str) {
    let is_label = |(label, rest): &(&str, &str)| {
        !label.trim_ascii().contains(' ')
            && (rest.starts_with([' ', '\t']) || rest.starts_with(OPENING))
    };
    let (name, text) = text.split_once([':', '=']).filter(is_label).unwrap_or(("", text));
    let text = text.trim_ascii().trim_end_matches([',', ';']);
    (name, text.strip_prefix(OPENING).and_then(|rest| rest.strip_suffix(CLOSING)).unwrap_or(text))
}

impl cover_file::Reader for Reader<'_> {
    fn take(&mut self, line: Line<'_>) -> Result<(), InputError> {
        let text = line.text.trim_ascii();
        let is_empty_row = text.bytes().all(|byte| b",; \t".contains(&byte));
        if is_empty_row || text == "#" || ["# ", "//"].iter().any(|mark| text.starts_with(mark)) {
            return Ok(());
        }
        let cut = [" //", "\t//", " # "].iter().filter_map(|mark| text.find(mark)).min();
        let (set, comment) = text.split_at(cut.unwrap_or(text.len()));
        let (label, members) = split(set);
        let separators = if members.contains([',', ';']) { [',', ';'] } else { [' ', '\t'] };
        let names = members.split(separators).map(|it| it.trim_matches([' ', '\t', '"', '\'']));
        for name in names.filter(|name| !name.is_empty()) {
            self.take_name(name).map_err(|cause| line.error_at(name, cause))?;
        }
        self.draft.texts.push(text);
        self.draft.texts.label_last(label.trim_ascii().trim_matches(['"', '\'']));
        self.draft.texts.label_last(trailing_comment(comment));
        self.rows.end_row(line)
    }

    fn evidence(&self) -> usize {
        self.rows.len()
    }

    fn finish(self: Box<Self>, file: &Arc<str>) -> Result<CoverFile, InputError> {
        if self.columns.is_empty() {
            return Err(InputError::new(Arc::clone(file), "no set has a member"));
        }
        let mut named: Vec<_> = self.columns.into_iter().map(|(name, at)| (at, name)).collect();
        named.sort_unstable();
        self.rows.build(&Items::new(named.into_iter(), self.secondary), self.draft, file)
    }
}
