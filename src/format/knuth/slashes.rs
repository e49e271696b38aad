//! Where the comment of an item line starts. Knuth's programs have no such comment, and take `//`
//! in a name, so the options have to show which is meant.

use super::item;
use super::parser::offset;
use crate::format::cover_file::draft::{Draft, parts_of_entry};
use crate::format::cover_file::{Format, Reader, look_ahead};
use crate::format::text::{InputError, Line, Lines, message, quoted};
use std::collections::HashSet;

fn name(word: &str) -> &str {
    item::split(word.trim_start_matches('|')).0
}

/// The item line without its comment. The options that follow in `lines` are left to be read.
pub fn uncommented<'a>(
    line: Line<'a>,
    earlier: &Draft,
    lines: &mut Lines,
    settings: &Reader,
) -> Result<&'a str, InputError> {
    let Some((plain, _)) = line.text.split_once("//") else { return Ok(line.text) };
    if plain.trim_ascii_end().ends_with(" \\") {
        return Ok(plain);
    }
    let words: Vec<_> = line.text.split_ascii_whitespace().filter(|word| *word != "|").collect();
    let declared: HashSet<_> = words.iter().map(|word| name(word)).collect();
    // The words that options use, and whether some lone `//` stands before words that are no items.
    let mut used = HashSet::new();
    let mut has_comment = false;
    look_ahead(lines, |option| {
        let words = option.text.split_ascii_whitespace().filter(|word| !word.starts_with('|'));
        let mut is_past_slashes = false;
        for word in words.take_while(|_| !option.text.trim_ascii_start().starts_with('|')) {
            let name = parts_of_entry(word).1;
            if !declared.contains(name) && earlier.find(name).is_none() && name != "\\" {
                has_comment |= is_past_slashes && !name.contains("//");
                break;
            }
            is_past_slashes |= name == "//";
            used.extend(declared.get(name).copied());
        }
        Ok(())
    })?;
    let mut seen = HashSet::new();
    for run in words.chunk_by(|_, next| !next.contains("//")) {
        let is_new = run.iter().all(|word| seen.insert(name(word)));
        let word = run[0];
        let first = name(run[0]);
        let Some(slashes) = word.find("//") else { continue };
        let is_ambiguous = first.starts_with("//") && words.last() != Some(&"//");
        let is_name = match is_ambiguous {
            true => is_new && run.iter().all(|word| used.contains(name(word))),
            false => used.contains(first),
        };
        if !is_name || first == "//" && has_comment {
            return Ok(&line.text[..offset(word, line.text) + slashes]);
        } else if is_ambiguous && settings.format != Some(Format::Knuth) {
            let cause = message!(
                "{} may start a comment, or be an item that an option uses; \
                 remove the comment, or say {} if it is an item",
                quoted(word),
                Format::Knuth.as_choice()
            );
            return Err(line.error_at(word, cause));
        }
    }
    Ok(line.text)
}
