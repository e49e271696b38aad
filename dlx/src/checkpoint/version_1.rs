//! Version 1, in which each subproblem lists all its options, and its migration to version 2.

use super::version_2::{self, Search, Step};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Backlog {
    /// In decimal.
    total: String,
    pending: Vec<Subproblem>,
    products: Vec<Product>,
}

#[derive(Serialize, Deserialize)]
struct Product {
    factor: Backlog,
    rest: Subproblem,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Subproblem {
    taken: Vec<u32>,
    ruled_out: Vec<u32>,
    settled: Vec<u32>,
    /// In decimal.
    multiplier: String,
    share: u64,
}

pub(super) fn migrate_count(backlog: Backlog) -> Search<String> {
    let mut steps = Vec::new();
    let mut multipliers = Vec::new();
    let backlog = migrate(backlog, &mut |subproblem| {
        multipliers.push(subproblem.multiplier.clone());
        version_2::Piece {
            multiplier: Some(multipliers.len() as u64 - 1),
            ..piece(subproblem, &mut steps)
        }
    });
    Search { steps, multipliers, backlog }
}

pub(super) fn migrate_best(
    found: Vec<Vec<u32>>,
    pending: Vec<Subproblem>,
) -> Result<Search<Vec<Vec<u32>>>, String> {
    if pending.iter().any(|subproblem| !subproblem.settled.is_empty()) {
        return Err("a search for the best of version 1 has no independent parts".to_owned());
    }
    let mut steps = Vec::new();
    let pending = pending.into_iter().map(|subproblem| piece(subproblem, &mut steps)).collect();
    let backlog = version_2::Backlog { total: found, pending, products: Vec::new() };
    Ok(Search { steps, multipliers: Vec::new(), backlog })
}

fn migrate(
    backlog: Backlog,
    piece: &mut dyn FnMut(Subproblem) -> version_2::Piece,
) -> version_2::Backlog<String> {
    let pending = backlog.pending.into_iter().map(&mut *piece).collect();
    let product = |it: Product| version_2::Product {
        factor: migrate(it.factor, piece),
        rest: piece(it.rest),
    };
    version_2::Backlog {
        total: backlog.total,
        pending,
        products: backlog.products.into_iter().map(product).collect(),
    }
}

/// Each subproblem is one step from the whole problem.
fn piece(
    Subproblem { taken, ruled_out, settled, share, .. }: Subproblem,
    steps: &mut Vec<Step>,
) -> version_2::Piece {
    steps.push(Step { after: 0, ruled_out, taken, settled });
    version_2::Piece { path: steps.len() as u64, multiplier: None, share, floor: 0 }
}
