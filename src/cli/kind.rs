//! Which command or flag reads a file that another has refused, where the file itself says so.

use dlx_puzzles::stored::SavedSearch;
use dlx_puzzles::text::InputError;

/// `error`, with advice if the file, which starts with `head`, is of a kind that names itself.
pub fn explain(error: InputError, head: &str) -> InputError {
    advice(head).into_iter().fold(error, InputError::and)
}

/// As [`explain`], for the command that reads tilings.
pub fn explain_stored(error: InputError, head: &str) -> InputError {
    stored_kind(head).into_iter().fold(error, InputError::and)
}

fn advice(head: &str) -> Option<&'static str> {
    stored_kind(head).or_else(|| is_tiling(head).then_some("this is a tiling, for `dlx tile`"))
}

/// The advice for a file that a program wrote, and that starts with its mark.
fn stored_kind(head: &str) -> Option<&'static str> {
    let marks = [
        (SavedSearch::MAGIC, "this is a checkpoint, for --checkpoint"),
        ("{\"dlx_shard\"", "this is a shard's record, for `dlx merge`"),
        ("PK\x03\x04", "this is a workbook or a zip archive: save it as CSV, or unpack it"),
    ];
    marks.into_iter().find(|(mark, _)| head.starts_with(mark)).map(|(_, advice)| advice)
}

/// Whether it has the headings of both a board and pieces.
fn is_tiling(head: &str) -> bool {
    let has_heading = |keywords: &[&str]| {
        let words = head.split(['\n', '\r']).filter_map(|line| line.split_whitespace().next());
        words
            .map(|word| word.trim_end_matches(':').to_lowercase())
            .any(|it| keywords.contains(&&*it))
    };
    has_heading(&["board"]) && has_heading(&["piece", "pieces"])
}
