//! What each of Knuth's programs can take, as he publishes them.

use dlx::{ItemId, ItemKind, Problem};

/// What a written problem asks of a program.
pub struct Demands {
    pub colours: bool,
    pub bounds: bool,
    pub costs: bool,
    /// Some cost is negative, or has a decimal point.
    pub other_costs: bool,
    pub items: usize,
    /// Items, options and entries together.
    pub nodes: usize,
    /// A lower bound on the depth of search that any solution needs.
    pub levels: usize,
    /// In bytes, with its line end.
    pub longest_line: usize,
}

struct KnuthProgram {
    name: &'static str,
    max_cols: usize,
    max_nodes: usize,
    max_level: usize,
}

const DLX1: KnuthProgram =
    KnuthProgram { name: "DLX1", max_cols: 100_000, max_nodes: 25_000_000, max_level: 10_000 };
const DLX2: KnuthProgram =
    KnuthProgram { name: "DLX2", max_nodes: 10_000_000, max_level: 5000, ..DLX1 };
const DLX3: KnuthProgram =
    KnuthProgram { name: "DLX3", max_cols: 10_000, max_nodes: 100_000_000, max_level: 500 };
const DLX5: KnuthProgram = KnuthProgram { name: "DLX5", ..DLX2 };

impl Demands {
    /// Why none of the programs reads the problem rightly, if none does.
    pub fn unmet(&self) -> Option<String> {
        let programs: &[_] = match self {
            Self { other_costs: true, .. } => {
                return Some("DLX5 takes only costs that are whole numbers from 0".into());
            }
            Self { bounds: true, costs: true, .. } => {
                return Some("DLX3 takes no costs, and DLX5 no multiplicities".into());
            }
            Self { bounds: true, .. } => &[DLX3],
            Self { costs: true, .. } => &[DLX5],
            Self { colours: true, .. } => &[DLX2, DLX3],
            _ => &[DLX1, DLX3],
        };
        let excesses: Option<Vec<_>> = programs.iter().map(|it| self.excess(it)).collect();
        excesses?.into_iter().next()
    }

    fn excess(&self, program: &KnuthProgram) -> Option<String> {
        let limits = [
            (self.items, program.max_cols - 1, "items"),
            (self.longest_line, 9 * program.max_cols + 2, "bytes in a line"),
            (self.nodes, program.max_nodes - 2, "items, options and entries"),
            (self.levels, program.max_level - 1, "levels of search"),
        ];
        let (needed, most, things) = limits.into_iter().find(|(needed, most, _)| needed > most)?;
        Some(format!("{} takes {most} {things}, and this needs {needed}", program.name))
    }
}

/// A depth of search that every solution needs. Each option takes a level, and so does closing an
/// item that is covered less often than it may be.
pub fn fewest_levels<V>(problem: &Problem<V>) -> usize {
    let bounds = |item| match problem.item_kind(item) {
        ItemKind::Primary { min, max } => (f64::from(min), f64::from(max)),
        _ => (0.0, 0.0),
    };
    let is_never_full = |item| (problem.options_of(item).len() as f64) < bounds(item).1;
    // An option's level is shared among its items: among all primary ones, or the needed ones.
    let levels = |shares_all: bool| {
        let shares = |item| if shares_all { bounds(item).1 > 0.0 } else { bounds(item).0 > 0.0 };
        let mut widest = vec![1; problem.items().len()];
        for option in problem.options() {
            let sharing = || problem.entries(option).filter(|&(item, _)| shares(item));
            let width = sharing().count();
            sharing().for_each(|(item, _)| widest[item.index()] = width.max(widest[item.index()]));
        }
        let least = |item| {
            let (min, max) = bounds(item);
            let width = widest[ItemId::index(item)] as f64;
            let when_full = if shares(item) { max / width } else { 0.0 };
            let when_closed = min / width + f64::from(min < max);
            if is_never_full(item) { when_closed } else { when_closed.min(when_full) }
        };
        problem.items().map(least).sum::<f64>()
    };
    let lower_bounds = problem.items().map(|item| bounds(item).0);
    lower_bounds.fold(levels(true).max(levels(false)), f64::max).round() as usize
}
