//! `--start`: which options a search begins from, and what is wrong with them.

use super::error::Error;
use super::loaded::Loaded;
use super::output;
use dlx::OptionId;
use dlx_puzzles::answer::{Start, read_starts};
use dlx_puzzles::text::quoted;
use std::path::Path;

const NAMED: usize = 5;

/// The best of the file's solutions, under the what-ifs. Whatever it lacks is told, and no error.
pub fn read(path: &Path, loaded: &Loaded) -> Result<Vec<OptionId>, Error> {
    let Loaded { run, file, what_if, objective, .. } = loaded;
    let mut lines = run.open(Some(path))?;
    let mut best = None::<(_, Start)>;
    let mut solutions = 0u64;
    let cut_short = read_starts(&mut lines, file, |mut start| {
        start.complete(file, what_if);
        let (broken, cost) = start.assess(file, objective.sense());
        let rank = (broken.len(), cost);
        if best.as_ref().is_none_or(|(least, _)| rank < *least) {
            best = Some((rank, start));
        }
        solutions += 1;
    })?;
    cut_short.inspect(|fault| output::warn(format_args!("{fault}; the rest is left out")));
    let Some((_, start)) = best else {
        output::warn(lines.error("it holds no solution, so the search starts from nothing"));
        return Ok(Vec::new());
    };
    let (broken, _) = start.assess(file, objective.sense());
    let Start { options, lost, is_by_position } = start;
    if solutions > 1 {
        output::note(
            lines.error(format_args!("the start is the best of its {solutions} solutions")),
        );
    }
    lost.iter().take(NAMED).for_each(output::warn);
    if lost.len() > NAMED {
        output::warn(lines.error(format_args!("{} more options are left out", lost.len() - NAMED)));
    }

    if !broken.is_empty() {
        let names = broken.iter().take(NAMED).map(|&item| quoted(file.problem().item_name(item)));
        let more = (broken.len() > NAMED).then(|| format!("and {} more", broken.len() - NAMED));
        let hint = match is_by_position {
            true => " (JSON goes by positions, so after an edit of the problem, start from text)",
            false => "",
        };
        output::note(lines.error(format_args!(
            "the start does not keep the rules of {}, so the search mends it{hint}",
            Vec::from_iter(names.chain(more)).join(", ")
        )));
    }
    Ok(Vec::from_iter(options))
}
