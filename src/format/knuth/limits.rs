//! What each of Knuth's programs can take, as he publishes them.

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
    /// No solution has fewer options.
    pub levels: usize,
    /// In bytes, with its line end.
    pub longest_line: usize,
}

struct Program {
    name: &'static str,
    max_cols: usize,
    max_nodes: usize,
    max_level: usize,
}

const DLX1: Program =
    Program { name: "DLX1", max_cols: 100_000, max_nodes: 25_000_000, max_level: 10_000 };
const DLX2: Program = Program { name: "DLX2", max_nodes: 10_000_000, max_level: 5000, ..DLX1 };
const DLX3: Program =
    Program { name: "DLX3", max_cols: 10_000, max_nodes: 100_000_000, max_level: 500 };
const DLX5: Program = Program { name: "DLX5", ..DLX2 };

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

    fn excess(&self, program: &Program) -> Option<String> {
        let limits = [
            (self.items, program.max_cols - 1, "items"),
            (self.longest_line, 9 * program.max_cols + 2, "bytes in a line"),
            (self.nodes, program.max_nodes - 2, "items, options and entries"),
            (self.levels, program.max_level - 1, "options in a solution"),
        ];
        let (needed, most, things) = limits.into_iter().find(|(needed, most, _)| needed > most)?;
        Some(format!("{} takes {most} {things}, and this needs {needed}", program.name))
    }
}
