//! Choosing a file's dialect, once, before any parser sees it.

use super::sizes::{self, Sizes};
use super::{indices, sets};
use crate::format::cover_file::{Format, Head, Reader, is_comment};
use crate::format::sheet::csv;
use crate::format::text::{Mention, Message, Setting, SettingValue, message};
use crate::format::{knuth, matrix, program, table};
use Dialect::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Knuth,
    /// Below a line of sizes.
    SizedKnuth,
    Brackets,
    Matrix,
    SizedMatrix,
    Display,
    /// Its cells name items.
    Table,
    Indices,
    Sets,
    Json,
    Scp,
    Spp,
    Lp,
    Mps,
}

impl Dialect {
    pub fn format(self) -> Format {
        match self {
            Knuth | SizedKnuth | Brackets => Format::Knuth,
            Matrix | SizedMatrix | Display | Table => Format::Matrix,
            Indices => Format::Indices,
            Sets | Json => Format::Sets,
            Scp => Format::Scp,
            Spp => Format::Spp,
            Lp => Format::Lp,
            Mps => Format::Mps,
        }
    }

    fn plainest(format: Format) -> Self {
        match format {
            Format::Knuth => Knuth,
            // A rules file never gets this far, since it is no file of one dialect.
            Format::Matrix | Format::Rules => Matrix,
            Format::Indices => Indices,
            Format::Sets => Sets,
            Format::Scp => Scp,
            Format::Spp => Spp,
            Format::Lp => Lp,
            Format::Mps => Mps,
        }
    }
}

/// The dialect by the settings, a heading, the extension and the first lines, or why there is none.
pub fn choose(head: &Head, file: &str, settings: &Reader) -> Result<Dialect, Message> {
    let asked = settings.asked_format();
    let named = asked.or(Format::of_extension(file));
    match named {
        _ if !settings.items.is_empty() => return Ok(Table),
        _ if settings.has_table_settings() => return Ok(Matrix),
        Some(format @ (Format::Scp | Format::Spp | Format::Lp | Format::Mps)) => {
            return Ok(Dialect::plainest(format));
        }
        _ => {}
    }
    if let Some(cause) = program::refusal(&head.texts()).filter(|_| asked.is_none()) {
        return Err(cause.into());
    }
    let is_allowed = |it: &Dialect| asked.is_none_or(|format| it.format() == format);
    let start = FirstLines::of(head, settings);
    if let Some(dialect) = start.heading().filter(is_allowed) {
        return Ok(dialect);
    }
    // A setting for the header alone means a matrix, but JSON takes it too.
    let is_free = Reader { header: None, ..settings.clone() }
        .asked_format()
        .is_none_or(|it| it == Format::Sets);
    if is_free && start.is_nested_list() {
        return Ok(Json);
    }
    let is_named = |it: &Dialect| Some(it.format()) == named;
    let mut fitting = start.fitting();
    fitting.retain(is_allowed);
    if fitting.iter().any(is_named) {
        fitting.retain(is_named);
    }
    // Within one format, the first that fits is meant.
    fitting.dedup_by_key(|it| it.format());
    match fitting[..] {
        [dialect] => Ok(dialect),
        [] => {
            let nearest = start.nearest();
            // Lists of indices have no extension of their own, so no extension rules them out.
            let stands = is_named(&nearest) || asked.is_none() && nearest == Indices;
            Ok(named.filter(|_| !stands).map_or(nearest, Dialect::plainest))
        }
        _ => {
            let formats = || fitting.iter().map(|it| it.format());
            let names = Vec::from_iter(formats().map(|it| it.names().0)).join(" or as ");
            let choices = formats().map(|it| Message::from(it.as_choice()));
            let choices = choices.reduce(|all, next| message!("{} or {}", all, next));
            Err(message!(
                "the file can be read as {}; choose with {}",
                names,
                choices.unwrap_or_default()
            ))
        }
    }
}

/// Another format to try, for a file that was refused in this dialect.
pub fn advice(head: &Head, tried: Dialect, settings: &Reader) -> Option<Message> {
    let start = FirstLines::of(head, settings);
    match start.heading().or(start.fitting().first().copied()) {
        _ if matches!(tried, Scp | Spp) => {
            Some("scp lists the columns of each row, and spp the rows of each column".into())
        }
        Some(other) if other.format() != tried.format() && settings.format.is_some() => {
            let other = other.format();
            Some(message!(
                "it starts like {}, so try {}, or without {}",
                other.names().0,
                other.as_choice(),
                Setting::Format
            ))
        }
        _ if matches!(tried, Json | Lp | Mps) || settings.has_table_settings() => None,
        None if settings.asked_format().is_none() && start.is_like_or_library() => Some(message!(
            "if it is from OR-Library, say {} or {}; if every line is a set, {}",
            Format::Scp.as_choice(),
            Mention::Alternative(SettingValue::Format(Format::Spp.name())),
            Format::Sets.as_choice()
        )),
        None if settings.asked_format().is_none() && sets::are_likely(&start.texts) => {
            Some(message!(
                "if every line is a set, and none declares the items, say {}",
                Format::Sets.as_choice()
            ))
        }
        None => table::advice(&start.texts),
        _ => None,
    }
}

/// What the first lines show.
struct FirstLines<'a> {
    texts: Vec<&'a str>,
    /// The first line that is not a comment. `body` has the lines after it.
    first: &'a str,
    body: Vec<&'a str>,
    /// The sizes in `first`, if it could be a line of sizes.
    sizes: Option<Sizes>,
    /// Whether the first line names every item that the later lines use.
    declares_items: bool,
    is_whole: bool,
    settings: &'a Reader,
}

impl<'a> FirstLines<'a> {
    fn of(head: &'a Head, settings: &'a Reader) -> Self {
        let mut lines = head.lines().skip_while(|line| is_comment(line.text));
        let first = lines.next();
        let texts = head.texts();
        Self {
            first: first.map_or("", |line| line.text.trim_ascii()),
            body: lines.map(|line| line.text).collect(),
            sizes: first.and_then(|line| sizes::size_line(line).ok()),
            declares_items: knuth::options_in(&texts).is_some(),
            is_whole: head.is_whole,
            texts,
            settings,
        }
    }

    fn heading(&self) -> Option<Dialect> {
        Some(match self.first {
            _ if self.declares_items && self.body.len() > 1 => return None,
            first if first.starts_with('<') => Brackets,
            first if indices::is_p_line(first) => Indices,
            first if matrix::display::is_heading(first) => Display,
            first if csv::declared_separator(first).is_some() => Matrix,
            _ => return program::heading(&self.texts).map(Dialect::plainest),
        })
    }

    fn is_like_or_library(&self) -> bool {
        let mut words = self.body.iter().flat_map(|text| text.split_ascii_whitespace());
        self.sizes.as_ref().is_some_and(|sizes| sizes.numbers.len() == 2)
            && words.all(|word| word.parse::<u64>().is_ok())
    }

    fn is_nested_list(&self) -> bool {
        let rest = self.first.strip_prefix(['[', '{', '(']).map(str::trim_ascii_start);
        let is_nested = |rest: &str| {
            rest.is_empty() || rest.starts_with(['[', '{', '(']) || rest.contains("\":")
        };
        !self.declares_items && rest.is_some_and(is_nested)
    }

    /// The dialects that need no heading and that fit all the first lines, grouped by format.
    fn fitting(&self) -> Vec<Dialect> {
        let Reader { secondary, header, labels, .. } = self.settings;
        let has_secondary = !secondary.is_empty();
        let is_grid = matrix::grid(&self.texts).is_some();
        let mut fits = vec![(Knuth, self.declares_items && !has_secondary)];
        if let Some(sizes) = &self.sizes {
            let has_divider = self.body.first().is_some_and(|items| items.contains('|'));
            let is_counted = |options| {
                !self.is_whole || has_secondary || has_divider || sizes.allow_options(options)
            };
            let has_width = |items| has_secondary || sizes.numbers.contains(&items);
            let named = knuth::options_in(&self.body).is_some_and(|options| {
                let items = sizes::uncommented(self.body[0]).split_ascii_whitespace().count();
                is_counted(options) && (has_width(items) || has_divider)
            });
            let rows = matrix::grid(&self.body)
                .is_some_and(|grid| has_width(grid.items) && is_counted(grid.options));
            // The settings of a matrix say that its first line belongs to it.
            let is_row = is_grid && (*header == Some(true) || !labels.is_empty());
            let lists = indices::lists_in(&self.body, sizes).is_some_and(|lists| {
                is_counted(lists.options)
                    && (!self.is_whole || lists.items == sizes.items(lists.options))
            });
            fits.extend([
                (SizedKnuth, named && !has_secondary),
                (Indices, lists),
                (SizedMatrix, rows && !is_row),
            ]);
        }
        fits.push((Matrix, is_grid));
        fits.into_iter().filter_map(|(dialect, fits)| fits.then_some(dialect)).collect()
    }

    /// The dialect to try when none fits, chosen so that its parser gives the most useful error.
    fn nearest(&self) -> Dialect {
        let next = self.body.iter().find(|text| !is_comment(text));
        let first_option_fits = knuth::options_in(&self.texts[..self.texts.len().min(2)]).is_some();
        match self.sizes.as_ref().zip(next) {
            _ if first_option_fits => Knuth,
            Some((sizes, next))
                if matrix::grid(&[next])
                    .is_some_and(|row| row.items > 2 || sizes.numbers.contains(&row.items)) =>
            {
                SizedMatrix
            }
            Some((_, next)) if sizes::words(next).all(|word| word.parse::<u64>().is_ok()) => {
                Indices
            }
            Some(_) if matrix::is_table(&self.body) => SizedMatrix,
            Some(_) => SizedKnuth,
            None if matrix::is_table(&self.texts) => Matrix,
            None => Knuth,
        }
    }
}
