//! Writing a problem so that the readers here give it back.

use crate::format::cover_file::{Format, WhatIf, Writer};
use crate::format::knuth::WrittenCosts;
use crate::format::sheet::marks;
use crate::format::text::quoted;
use crate::format::{knuth, program};
use dlx::{ItemId, ItemKind, OptionId};
use std::io::{self, BufWriter, Write};

/// Why a problem was not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The format cannot say all that the problem does. Nothing has been written.
    #[error("{} cannot hold {what}; Knuth's format can", format.names().0)]
    #[non_exhaustive]
    Unsupported {
        /// The format that was asked for.
        format: Format,
        /// The first thing that it cannot hold, in words.
        what: String,
    },
    /// There is a reader of this format, but no writer.
    #[error("{} is read, but not written", .0.names().0)]
    OnlyRead(Format),
    /// The output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl<V> Writer<'_, V> {
    /// Writes the file, through a buffer of its own.
    ///
    /// # Errors
    /// If the format cannot hold the problem, or `out` fails.
    pub fn write(&self, out: impl Write, format: Format) -> Result<(), WriteError> {
        let refuse = |what| Err(WriteError::Unsupported { format, what });
        unsupported(self, format).map_or(Ok(()), refuse)?;
        let out = &mut BufWriter::new(out);
        match format {
            Format::Scp | Format::Spp | Format::Mps | Format::Rules => {
                return Err(WriteError::OnlyRead(format));
            }
            Format::Lp => program::write(out, self, &WhatIf::default()),
            Format::Knuth => knuth::write_whole(out, self),
            Format::Matrix => write_matrix(out, self),
            Format::Indices => write_indices(out, self),
            Format::Sets => write_sets(out, self),
        }?;
        Ok(out.flush()?)
    }

    /// Writes a 0/1 program in the LP format, with the what-ifs as constraints. It adds no buffer.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_program(&self, out: &mut impl Write, what_if: &WhatIf) -> io::Result<()> {
        program::write(out, self, what_if)
    }

    /// Writes the problem under the what-ifs for Knuth's own programs, which take only short names and
    /// colours. It adds no buffer. The result is the reason, if none of them can read it rightly.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_for_knuth(
        &self,
        out: &mut impl Write,
        what_if: &WhatIf,
        costs: WrittenCosts,
    ) -> io::Result<Option<String>> {
        knuth::write(out, self, what_if, costs)
    }
}

fn unsupported<V>(file: &Writer<'_, V>, format: Format) -> Option<String> {
    let problem = file.problem;
    // Only a header that counts up may have names that look like cells.
    let numbers = || problem.items().map(|item| problem.item_name(item).parse::<u64>().ok());
    let follows = |(one, next): (Option<u64>, Option<u64>)| {
        one.zip(next).is_some_and(|(a, b)| b.checked_sub(a) == Some(1))
    };
    let counts_up = numbers().len() > 1 && numbers().zip(numbers().skip(1)).all(follows);
    let of_item = |item| {
        let name = problem.item_name(item);
        let fault = match (format, problem.item_kind(item)) {
            (_, ItemKind::Primary { min, max }) if (min, max) != (1, 1) => "the multiplicity of",
            (Format::Indices, _) => return None,
            (_, ItemKind::Secondary) => "the secondary item",
            (Format::Matrix, _) if !fits_matrix(name) || !counts_up && marks::is_bit(name) => {
                "the name"
            }
            (Format::Sets, _) if !fits_sets(name) => "the name",
            (Format::Sets, _) if problem.options_of(item).len() == 0 => "the unused item",
            _ => return None,
        };
        Some(format!("{fault} {}", quoted(name)))
    };
    match format {
        Format::Knuth | Format::Lp | Format::Scp | Format::Spp | Format::Mps | Format::Rules => {
            None
        }
        _ if problem.has_weights() => Some("weights".into()),
        _ if problem.has_soft_rules() => Some("soft rules".into()),
        _ if problem.items().len() == 0 => Some("a problem without items".into()),
        Format::Matrix if problem.options().len() == 0 => Some("a problem without options".into()),
        _ => problem.items().find_map(of_item),
    }
}

/// pandas calls its row labels `Unnamed: 0`, so the reader takes no such column for an item.
fn fits_matrix(name: &str) -> bool {
    !name.is_empty()
        && name.trim() == name
        && !name.contains(char::is_control)
        && !name.starts_with("Unnamed: ")
}

fn fits_sets(name: &str) -> bool {
    let is_syntax = |letter: char| letter.is_whitespace() || ",;:|=\"'{}[]()".contains(letter);
    fits_matrix(name)
        && !name.contains(is_syntax)
        && !super::sets::is_markup(name)
        && name != "#"
        && !name.starts_with("//")
}

/// As pandas writes one: row labels under an empty corner. Costs are the last column.
fn write_matrix<V>(out: &mut impl Write, file: &Writer<'_, V>) -> io::Result<()> {
    let problem = file.problem;
    let cell = |text: &str| format!("\"{}\"", text.replace('"', "\"\""));
    problem.items().try_for_each(|item| write!(out, ",{}", cell(problem.item_name(item))))?;
    if file.has_costs() {
        let mut names = std::iter::successors(Some("cost".to_owned()), |it| Some(format!("{it}_")));
        write!(
            out,
            ",{}",
            names.find(|name| problem.find_item(name).is_none()).unwrap_or_default()
        )?;
    }
    writeln!(out)?;
    for option in problem.options() {
        let label = file.label(option).map_or_else(|| option.index().to_string(), |it| cell(&it));
        let mut bits = ",0".repeat(problem.items().len()).into_bytes();
        problem.entries(option).for_each(|(item, _)| bits[2 * item.index() + 1] = b'1');
        out.write_all(label.as_bytes())?;
        out.write_all(&bits)?;
        if file.has_costs() {
            write!(out, ",{}", file.cost(option))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// miniexact's `p xcc`, which numbers the primary items first.
fn write_indices<V>(out: &mut impl Write, file: &Writer<'_, V>) -> io::Result<()> {
    let problem = file.problem;
    let (secondary, primary): (Vec<ItemId>, Vec<_>) =
        problem.items().partition(|&item| problem.item_kind(item) == ItemKind::Secondary);
    let mut numbers = vec![0; problem.items().len()];
    primary.iter().chain(&secondary).zip(1..).for_each(|(item, it)| numbers[item.index()] = it);
    writeln!(out, "p xcc {} {}", primary.len(), secondary.len())?;
    problem.options().try_for_each(|option| {
        for (item, colour) in problem.entries(option) {
            write!(out, "{} ", numbers[item.index()])?;
            colour.map_or(Ok(()), |colour| write!(out, "-{} ", colour.index() + 1))?;
        }
        if file.has_costs() {
            write!(out, "${} ", file.cost(option))?;
        }
        writeln!(out, "0{}", comment(file, option))
    })
}

fn write_sets<V>(out: &mut impl Write, file: &Writer<'_, V>) -> io::Result<()> {
    let problem = file.problem;
    problem.options().try_for_each(|option| {
        let names: Vec<_> = problem.entries(option).map(|it| problem.item_name(it.0)).collect();
        let cost =
            if file.has_costs() { format!(" |{}", file.cost(option)) } else { String::new() };
        writeln!(out, "{{{}}}{cost}{}", names.join(", "), comment(file, option))
    })
}

fn comment<V>(file: &Writer<'_, V>, option: OptionId) -> String {
    file.label(option).map_or_else(String::new, |label| format!(" // {label}"))
}
