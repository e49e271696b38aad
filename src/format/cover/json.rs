//! Sets in JSON: a list of lists, or an object with a list under each set's name.

use super::sets::is_universe;
use crate::format::cover_file::draft::Draft;
use crate::format::cover_file::{CoverFile, Format, Reader, spelling};
use crate::format::matrix::is_cost_name;
use crate::format::sheet::marks::is_bit;
use crate::format::sudoku::Node;
use crate::format::text::{InputError, Lines, Message, Setting, Whole, message, quoted};
use serde_json::value::RawValue;
use std::collections::HashSet;

const SHAPES: &str = r#"sets in JSON are `[["a", "b"], ["c"]]` or `{"A": ["a", "b"], "B": ["c"]}`"#;

pub fn read(lines: &mut Lines, settings: &Reader) -> Result<CoverFile, InputError> {
    let whole = Whole::of(lines)?;
    let value: &RawValue = serde_json::from_str(&whole.text).map_err(|why| {
        lines.error(format!(
            "it starts with two brackets or a key, but is not JSON: {why}; {SHAPES}"
        ))
    })?;
    let sets = match Node::of(value) {
        Node::Object(sets) => sets,
        Node::Array(sets) => sets.into_iter().map(|set| (String::new(), set)).collect(),
        Node::Scalar(_) => Vec::new(),
    };
    let mut names = Vec::new();
    let mut known = HashSet::new();
    let mut keys = HashSet::new();
    let has_header = settings.header == Some(true);
    for (position, (key, set)) in sets.iter().enumerate() {
        let fault =
            |cause: Message| Err(whole.error_at(set.get(), message!("{} {}", quoted(key), cause)));
        if !key.is_empty() && !keys.insert(key) {
            return fault("is the name of two sets".into());
        } else if settings.header.is_none() && is_universe(key) {
            return fault(message!(
                "may be a set, for {}, or the list of all items, which goes first, with {}",
                Setting::Header.is(false),
                Setting::Header.is(true)
            ));
        } else if settings.header != Some(false) && is_cost_name(key) {
            return fault(message!(
                "may be a set, for {}, or costs, which JSON cannot give",
                Setting::Header.is(false)
            ));
        }
        for name in members(set, &whole)?.into_iter().filter(|it| known.insert(it.clone())) {
            if has_header && position > 0 {
                let cause = format!("{} is not among the first list's items", quoted(&name));
                return Err(whole.error_at(set.get(), cause));
            }
            names.push(name);
        }
    }
    if names.is_empty() {
        return Err(lines.error("no set has a member"));
    } else if settings.format.is_none() && names.iter().all(|name| is_bit(name)) {
        return Err(lines.error(message!(
            "the lists may be sets, for {}, or the rows of a 0/1 matrix, \
             which are written without brackets",
            Format::Sets.as_choice()
        )));
    }
    let undeclared = names.iter().filter(|_| !has_header).map(String::as_str);
    spelling::check(undeclared, settings).map_err(|cause| lines.error(cause))?;
    let mut draft = Draft::new(settings);
    draft.declare_all(&names, usize::MAX, settings).map_err(|it| lines.error(it))?;
    for (key, set) in &sets[usize::from(has_header)..] {
        let members = members(set, &whole)?;
        for name in &members {
            draft.push(draft.find(name).expect("all names are declared"), None);
        }
        let text =
            format!("{key}{}{{{}}}", if key.is_empty() { "" } else { ": " }, members.join(", "));
        draft.end_option_with(&text, |cause| whole.error_at(set.get(), cause))?;
        draft.texts.label_last(key);
    }
    draft.finish(lines)
}

fn members(set: &RawValue, whole: &Whole) -> Result<Vec<String>, InputError> {
    let Node::Array(members) = Node::of(set) else {
        return Err(whole.error_at(set.get(), format!("expected a list; {SHAPES}")));
    };
    let name = |member: &RawValue| match Node::of(member) {
        Node::Scalar(name) if !name.is_empty() && member.get() != "null" => Ok(name),
        _ => Err(whole.error_at(member.get(), format!("expected a name or a number; {SHAPES}"))),
    };
    members.into_iter().map(name).collect()
}
