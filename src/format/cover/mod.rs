//! Cover files, in any of their dialects.
//!
//! No rule of thumb tells these apart, so each dialect's reader takes every line until it fails.

mod brackets;
mod choice;
mod dialect;
mod indices;
#[cfg(test)]
mod properties;
mod sets;
mod sized;
mod sizes;
#[cfg(test)]
mod tests;
mod write;

pub use super::cover_file::{Format, Settings};
pub use write::{WriteError, write};

use super::cover_file::{Attempt, CoverFile};
use super::text::{InputError, Lines};
use choice::Reading;
use dialect::Dialect;

pub fn read(lines: &mut Lines, settings: Settings<'_>) -> Result<CoverFile, InputError> {
    if let Some(cause) = settings.contradiction() {
        return Err(lines.error(cause));
    }
    let attempt = |dialect: Dialect| (dialect, Attempt::new(dialect.reader(settings)));
    let mut attempts: Vec<_> = Dialect::allowed(settings).map(attempt).collect();
    let mut holding: Vec<_> = attempts.iter_mut().map(|(_, attempt)| attempt).collect();
    while !holding.is_empty()
        && let Some(line) = lines.next_line()?
    {
        if !line.text.trim_ascii_start().is_empty() {
            holding.retain_mut(|attempt| attempt.take(line));
        }
    }
    let readings = attempts.into_iter().map(|(dialect, attempt)| Reading {
        dialect,
        evidence: attempt.evidence(),
        result: attempt.finish(lines.file()),
    });
    choice::choose(readings.collect(), lines.file())
}
