//! Choosing among the readings of a file, or among their faults.

use super::dialect::Dialect;
use crate::format::cover_file::{CoverFile, Format};
use crate::format::text::InputError;
use std::sync::Arc;

pub struct Reading {
    pub dialect: Dialect,
    pub evidence: usize,
    pub result: Result<CoverFile, InputError>,
}

type Valid = (Dialect, CoverFile);

struct Failure {
    dialect: Dialect,
    evidence: usize,
    error: InputError,
}

/// `readings` are in the order of [`Dialect::allowed`], and there is at least one.
pub fn choose(readings: Vec<Reading>, file: &Arc<str>) -> Result<CoverFile, InputError> {
    let named = Format::of_extension(file);
    let (mut valid, mut failures) = (Vec::new(), Vec::new());
    for Reading { dialect, evidence, result } in readings {
        match result {
            Ok(read) => valid.push((dialect, read)),
            Err(error) => failures.push(Failure { dialect, evidence, error }),
        }
    }
    keep_plausible(&mut valid);
    // A `p ec` line is no title, even where the lists below it are at fault.
    let listed =
        failures.iter().find(|it| it.dialect == Dialect::Indices).map_or(0, |it| it.evidence);
    valid.retain(|(it, read)| *it != Dialect::Matrix || listed <= read.problem.options().len());
    if valid.iter().any(|(dialect, _)| Some(dialect.format()) == named) {
        valid.retain(|(dialect, _)| Some(dialect.format()) == named);
    }
    if let [(one, _), (other, _), ..] = &valid[..] {
        let ((one, flag), (other, other_flag)) = (one.format().names(), other.format().names());
        let cause = format!(
            "the file is valid both as {one} and as {other}; \
             choose with --format {flag} or --format {other_flag}"
        );
        return Err(InputError::new(Arc::clone(file), cause));
    }
    let Some((dialect, mut read)) = valid.pop() else {
        let is_named = |it: &Failure| Some(it.dialect.format()) == named;
        let best = failures.iter().map(|it| it.evidence).max().unwrap_or(0);
        // Many dialects go by `.dlx`, so the extension yields to a heading that says otherwise.
        let has_heading = |it: &Failure| it.dialect == Dialect::Indices && it.evidence == best;
        if failures.iter().any(is_named) && (best < 2 || !failures.iter().any(has_heading)) {
            failures.retain(is_named);
        }
        return Err(likeliest(failures).expect("some dialect is always tried"));
    };
    failures.retain(|it| named != Some(dialect.format()) && named == Some(it.dialect.format()));
    match likeliest(failures) {
        // Any header without rows would pass for an item line.
        Some(error) if read.problem.options().len() == 0 => return Err(error),
        Some(error) if dialect != Dialect::Indices => {
            let format = dialect.format().names().0;
            read.warnings.push(|| error.and(format_args!("so the file was read as {format}")));
        }
        _ => {}
    }
    Ok(read)
}

/// Drops the readings that are valid only by accident.
fn keep_plausible(valid: &mut Vec<Valid>) {
    use Dialect::*;
    let size = |wanted| {
        let (_, read) = valid.iter().find(|(dialect, _)| *dialect == wanted)?;
        Some((read.problem.items().len(), read.problem.options().len()))
    };
    let has = |dialect| size(dialect).is_some();
    let options = |dialect| size(dialect).map(|(_, options)| options);
    let is_doubted = |(it, read): &Valid| *it == Indices && !read.warnings.first.is_empty();
    // The line of sizes is then a row with a label, or the header of a lone column.
    let is_only_a_matrix = has(Matrix)
        && (options(Matrix) > options(SizedMatrix).or(options(Indices)).or(options(SizedKnuth))
            || !has(SizedMatrix) && valid.iter().any(is_doubted));
    let kept: &[_] = match () {
        // Any line is an item line, but hardly any other file goes on to name its words alone.
        () if size(Knuth).is_some_and(|(_, options)| options > 0) => &[Knuth, Matrix],
        // A matrix would take the heading of any of these for a title, a header or a row.
        () if has(Brackets) => &[Brackets],
        () if has(Display) => &[Display],
        () if is_only_a_matrix => &[Knuth, Matrix],
        () if has(SizedMatrix) && size(SizedMatrix) != size(Matrix) => &[SizedMatrix],
        () if !has(SizedMatrix) && (has(Indices) || has(SizedKnuth)) => &[Indices, SizedKnuth],
        () if has(Matrix) => &[Knuth, Matrix],
        () if has(QuotedCommas) => &[QuotedCommas],
        () => &[Knuth, Sets],
    };
    valid.retain(|(dialect, _)| kept.contains(dialect));
}

/// The fault of the dialect that the most lines looked like, and then that read furthest.
fn likeliest(failures: Vec<Failure>) -> Option<InputError> {
    let merit = |it: &Failure| {
        let is_usual = matches!(it.dialect, Dialect::Knuth | Dialect::Matrix) && it.evidence == 0;
        (it.evidence, it.dialect == Dialect::Knuth, is_usual, it.error.line)
    };
    failures.into_iter().rev().max_by_key(merit).map(|failure| failure.error)
}
