//! Where the comment of an item line starts. Knuth's programs have no such comment, and take `//`
//! in a name, so the options have to show which is meant.

use super::item;
use super::parser::{offset, split_colour};
use crate::format::cover_file::draft::Draft;
use crate::format::cover_file::{Format, Settings, each_line};
use crate::format::text::{InputError, Line, Lines, quoted};
use std::collections::HashSet;

fn name(word: &str) -> &str {
    item::split(word.trim_start_matches('|')).0
}

/// The item line without its comment. The options that follow in `lines` are left to be read.
pub fn uncommented<'a>(
    line: Line<'a>,
    earlier: &Draft,
    lines: &mut Lines,
    settings: Settings<'_>,
) -> Result<&'a str, InputError> {
    let Some((plain, _)) = line.text.split_once("//") else { return Ok(line.text) };
    if plain.trim_ascii_end().ends_with(" \\") {
        return Ok(plain);
    }
    let words: Vec<_> = line.text.split_ascii_whitespace().filter(|word| *word != "|").collect();
    let declared: HashSet<_> = words.iter().map(|word| name(word)).collect();
    let uses = Uses::of(&declared, earlier, lines)?;
    let mut seen = HashSet::new();
    for run in words.chunk_by(|_, next| !next.contains("//")) {
        let is_new = run.iter().all(|word| seen.insert(name(word)));
        let (word, first) = (run[0], name(run[0]));
        let Some(slashes) = word.find("//") else { continue };
        let is_name = match first.starts_with("//") {
            true => is_new && run.iter().all(|word| uses.anywhere.contains(name(word))),
            false => uses.anywhere.contains(first),
        };
        if !is_name || first == "//" && uses.has_comment {
            return Ok(&line.text[..offset(word, line.text) + slashes]);
        }
        let is_needed = !first.starts_with("//")
            || words.last() == Some(&"//")
            || run.iter().any(|word| uses.before_slashes.contains(name(word)));
        if !is_needed && settings.format != Some(Format::Knuth) {
            let cause = format!(
                "{} may start a comment, or be an item that an option uses; \
                 remove the comment, or say --format knuth if it is an item",
                quoted(word)
            );
            return Err(line.error_at(word, cause));
        }
    }
    Ok(line.text)
}

/// The words of the item line that options use, if those words are all names.
#[derive(Default)]
struct Uses<'a> {
    anywhere: HashSet<&'a str>,
    /// Where no comment could hide them.
    before_slashes: HashSet<&'a str>,
    /// Some line has a lone `//` before words that are no items.
    has_comment: bool,
}

impl<'a> Uses<'a> {
    fn of(
        declared: &HashSet<&'a str>,
        earlier: &Draft,
        lines: &mut Lines,
    ) -> Result<Self, InputError> {
        let mut uses = Self::default();
        lines.mark();
        each_line(lines, |line| {
            if line.text.trim_ascii_start().starts_with('|') {
                return Ok(());
            }
            let mut used = Vec::new();
            for word in line.text.split_ascii_whitespace().filter(|word| !word.starts_with('|')) {
                let name = split_colour(word).0;
                match declared.get(name) {
                    Some(&name) => used.push(name),
                    None if earlier.find(name).is_some() || name == "\\" => {}
                    None if name.contains("//") => break,
                    None => {
                        let comment = used.iter().position(|name| *name == "//");
                        uses.has_comment |= comment.is_some();
                        used.truncate(comment.unwrap_or(0));
                        break;
                    }
                }
            }
            uses.before_slashes.extend(used.iter().take_while(|name| !name.starts_with("//")));
            uses.anywhere.extend(used);
            Ok(())
        })?;
        lines.rewind();
        Ok(uses)
    }
}
