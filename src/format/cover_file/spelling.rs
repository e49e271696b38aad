//! Where a name makes an item just by being used, a slip in its spelling would make another.

use super::Reader;
use crate::format::text::{Message, Setting, message, quoted};
use hashbrown::HashMap;
use unicode_normalization::UnicodeNormalization;

/// What people and programs write in a cell that has nothing to say, in any letter case.
const PLACEHOLDERS: &[&str] = &[
    "?", "n/a", "n.a.", "none", "(none)", "null", "nil", "tba", "tbc", "tbd", "unknown", "<na>",
    "#n/a", "#ref!", "#value!", "#name?", "#div/0!", "#num!",
];
/// The same, where another letter case is a name: `Na` is sodium.
const EXACT_PLACEHOLDERS: &[&str] = &["NA", "NaN", "nan"];

/// Refuses two names that differ only in letter case, Unicode form, spacing or a final stop. Single
/// letters are let through, since `a` and `A` are often meant to differ.
pub struct Spellings {
    /// `None` if names are to be taken as they are.
    by_folded: Option<HashMap<String, String>>,
}

impl Spellings {
    pub fn new(settings: &Reader) -> Self {
        Self { by_folded: (!settings.exact_names).then(HashMap::new) }
    }

    pub fn add(&mut self, name: &str) -> Result<(), Message> {
        let Some(spellings) = &mut self.by_folded else { return Ok(()) };
        let folded = String::from_iter(name.trim_end_matches('.').nfkc()).to_lowercase();
        let is_letter = folded.chars().nth(1).is_none();
        let key = Vec::from_iter(folded.split_whitespace()).join(" ");
        match spellings.insert(key, name.to_owned()) {
            Some(other) if other != name && !is_letter => {
                let [one, other] = [&other, name].map(quoted);
                Err(message!(
                    "{} and {} may be one name, or two; spell them alike, or say {}",
                    one,
                    other,
                    Setting::ExactNames
                ))
            }
            _ => Ok(()),
        }
    }

    /// The same for a table's cell, which may also stand for nothing.
    pub fn add_cell(&mut self, name: &str) -> Result<(), Message> {
        let is_placeholder = PLACEHOLDERS.iter().any(|word| name.eq_ignore_ascii_case(word))
            || EXACT_PLACEHOLDERS.contains(&name);
        if is_placeholder && self.by_folded.is_some() {
            return Err(message!(
                "{} may be a name, or stand for nothing; write `-` for nothing, or say {}",
                quoted(name),
                Setting::ExactNames
            ));
        }
        self.add(name)
    }
}

pub fn check<'n>(
    mut names: impl Iterator<Item = &'n str>,
    settings: &Reader,
) -> Result<(), Message> {
    let mut spellings = Spellings::new(settings);
    names.try_for_each(|name| spellings.add(name))
}
