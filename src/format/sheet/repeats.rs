//! A row that is there twice may be a slip, or two things of one kind.

use super::{CellId, Row};
use crate::format::cover_file::{CoverFile, rules};
use crate::format::text::{InputError, message};
use dlx::OptionId;
use hashbrown::{DefaultHashBuilder, HashTable};
use std::hash::{BuildHasher, Hash, Hasher};

/// Refuses two rows that differ at most in their costs, if a solution could have both. Where none
/// could, only a count is affected, and equal rows get a warning. `rows` has one for each option.
pub fn check(
    file: &mut CoverFile,
    rows: &[Row<'_>],
    cost: Option<usize>,
) -> Result<(), InputError> {
    let hashing = DefaultHashBuilder::default();
    let mut earlier = HashTable::<(u64, Row<'_>)>::with_capacity(rows.len());
    for (option, &row) in file.problem.options().zip(rows) {
        let mut hasher = hashing.build_hasher();
        cells(row, cost).for_each(|cell| cell.hash(&mut hasher));
        let hash = hasher.finish();
        let is_twin = |other| cells(other, cost).eq(cells(row, cost));
        match earlier.find(hash, |&(it, other)| it == hash && is_twin(other)) {
            None => _ = earlier.insert_unique(hash, (hash, row), |&(hash, _)| hash),
            Some(&(_, twin)) if fits_twice(file, option) => {
                return Err(row.error(message!(
                    "the row repeats {}, and a solution could have both; remove one, \
                     or tell them apart in some column if they are two",
                    twin.place()
                )));
            }
            Some(&(_, twin)) if cost.is_none_or(|it| twin.id(it) == row.id(it)) => {
                let cause = || message!("the row repeats {}, and counts again", twin.place());
                file.warnings.push(|| row.error(cause()));
            }
            Some(_) => {}
        }
    }
    Ok(())
}

fn cells(row: Row<'_>, cost: Option<usize>) -> impl Iterator<Item = CellId> {
    let columns = (0..row.filled_end()).filter(move |&column| Some(column) != cost);
    columns.map(move |column| row.id(column))
}

fn fits_twice(file: &CoverFile, option: OptionId) -> bool {
    let problem = &file.problem;
    let mut uses = problem.entries(option).zip(problem.weights(option));
    problem.entries(option).len() > 0
        && uses.all(|((item, _), weight)| weight <= rules::hard_bounds(problem, item).1 / 2)
}
