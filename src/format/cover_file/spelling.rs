//! Where a name makes an item just by being used, a slip in its spelling would make another.

use super::Settings;
use crate::format::text::quoted;
use std::collections::HashMap;
use unicode_normalization::UnicodeNormalization;

/// Refuses two names that differ only in letter case, Unicode form, spacing or a final stop. Single
/// letters are let through, since `a` and `A` are often meant to differ.
pub fn check<'n>(
    names: impl Iterator<Item = &'n str>,
    settings: Settings<'_>,
) -> Result<(), String> {
    let mut spellings = HashMap::new();
    for name in names.filter(|_| !settings.exact_names) {
        let folded = String::from_iter(name.trim_end_matches('.').nfkc()).to_lowercase();
        let is_letter = folded.rsplit('=').next().is_some_and(|it| it.chars().nth(1).is_none());
        let key = Vec::from_iter(folded.split_whitespace()).join(" ");
        if let Some(other) = spellings.insert(key, name).filter(|&it| it != name && !is_letter) {
            let [one, other] = [other, name].map(quoted);
            return Err(format!(
                "{one} and {other} may be one name, or two; spell them alike, or say --exact-names"
            ));
        }
    }
    Ok(())
}
