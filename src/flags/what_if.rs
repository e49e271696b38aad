//! `--take` and `--without`: which options they mean.

use super::heading::WHAT_IF;
use crate::cover::{CoverFile, WhatIf};
use crate::text::quoted;
use dlx::OptionId;

const POSITIONS_NAMED: usize = 5;

/// The options to take, and those to do without.
#[derive(clap::Args)]
pub struct WhatIfFlags {
    /// Only solutions with this option: its position from 0, or its label; position:1 or label:1 says which. May be repeated
    #[arg(long, value_name = "OPTION", help_heading = WHAT_IF)]
    take: Vec<String>,
    /// Only solutions without this option. May be repeated
    #[arg(long, value_name = "OPTION", help_heading = WHAT_IF)]
    without: Vec<String>,
}

impl WhatIfFlags {
    /// Whether either flag was given.
    pub fn any(&self) -> bool {
        !self.take.is_empty() || !self.without.is_empty()
    }

    /// The options by rising id, so that the same what-ifs in another order are the same job.
    ///
    /// # Errors
    /// If a word names no option, or several.
    pub fn find_in(&self, file: &CoverFile) -> Result<WhatIf, String> {
        let all = |flag, words: &[String]| {
            let found = words.iter().map(|word| find(file, flag, word.trim()));
            let mut options = found.collect::<Result<Vec<_>, _>>()?;
            options.sort_unstable();
            options.dedup();
            Ok::<_, String>(options)
        };
        Ok(WhatIf {
            taken: all("--take", &self.take)?,
            ruled_out: all("--without", &self.without)?,
        })
    }
}

fn find(file: &CoverFile, flag: &str, word: &str) -> Result<OptionId, String> {
    // A label may itself start as these prefixes do.
    let is_label = file.labelled(word).next().is_some();
    let (position, label) = match word.split_once(':').filter(|_| !is_label) {
        Some(("position", position)) => (position, ""),
        Some(("label", label)) => ("", label),
        _ => (word, word),
    };
    let shown = quoted(if label.is_empty() { word } else { label });
    let at_position =
        position.parse().ok().filter(|_| !position.starts_with('+')).and_then(|it| file.option(it));
    let labelled: Vec<_> = file.labelled(label).collect();
    let other = labelled.iter().find(|&&option| Some(option) != at_position);
    let cause = match (at_position, &labelled[..], file.options().len()) {
        (Some(_), ..) if other.is_some() => format!(
            "{shown} is a position, and also the label of the option at position {}; \
             say {flag} position:{word} or {flag} label:{word}",
            other.map_or(0, |option| option.index())
        ),
        (Some(option), ..) | (None, &[option], _) => return Ok(option),
        (None, [], 0) => "the problem has no options".to_owned(),
        (None, [], options) => {
            let example = file.options().find_map(|option| file.label(option));
            let labels = example.map_or_else(
                || "no option has a label".to_owned(),
                |label| format!("a label is written whole, as in {}", quoted(label)),
            );
            format!(
                "there is no option {shown}; positions run from 0 to {}, and {labels}",
                options - 1
            )
        }
        (None, several, _) => {
            let first = several.iter().take(POSITIONS_NAMED).map(|it| it.index().to_string());
            let more = (several.len() > POSITIONS_NAMED).then(|| "…".to_owned());
            let count = several.len();
            let positions = Vec::from_iter(first.chain(more)).join(", ");
            format!("{count} options have the label {shown}; give a position instead: {positions}")
        }
    };
    Err(format!("{flag}: {cause}"))
}
