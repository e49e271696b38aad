//! Version 1, in which each subproblem lists all its options, and its migration to version 2.

use super::version_2::{BacklogV2, PieceV2, ProductV2, SearchV2, StepV2};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Backlog")]
pub(super) struct BacklogV1 {
    /// In decimal.
    total: String,
    pending: Vec<SubproblemV1>,
    products: Vec<ProductV1>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Product")]
struct ProductV1 {
    factor: BacklogV1,
    rest: SubproblemV1,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Subproblem")]
pub(super) struct SubproblemV1 {
    taken: Vec<u32>,
    ruled_out: Vec<u32>,
    settled: Vec<u32>,
    /// In decimal.
    multiplier: String,
    share: u64,
}

pub(super) fn migrate_count(backlog: BacklogV1) -> SearchV2<String> {
    let mut steps = Vec::new();
    let mut multipliers = Vec::new();
    let backlog = migrate(backlog, &mut |subproblem| {
        multipliers.push(subproblem.multiplier.clone());
        PieceV2 { multiplier: Some(multipliers.len() as u64 - 1), ..piece(subproblem, &mut steps) }
    });
    SearchV2 { steps, multipliers, backlog }
}

pub(super) fn migrate_best(
    found: Vec<Vec<u32>>,
    pending: Vec<SubproblemV1>,
) -> Result<SearchV2<Vec<Vec<u32>>>, String> {
    if pending.iter().any(|subproblem| !subproblem.settled.is_empty()) {
        return Err("a search for the best of version 1 has no independent parts".to_owned());
    }
    let mut steps = Vec::new();
    let pending = pending.into_iter().map(|subproblem| piece(subproblem, &mut steps)).collect();
    let backlog = BacklogV2 { total: found, pending, products: Vec::new() };
    Ok(SearchV2 { steps, multipliers: Vec::new(), backlog })
}

fn migrate(
    backlog: BacklogV1,
    piece: &mut dyn FnMut(SubproblemV1) -> PieceV2,
) -> BacklogV2<String> {
    let pending = backlog.pending.into_iter().map(&mut *piece).collect();
    let product =
        |it: ProductV1| ProductV2 { factor: migrate(it.factor, piece), rest: piece(it.rest) };
    BacklogV2 {
        total: backlog.total,
        pending,
        products: backlog.products.into_iter().map(product).collect(),
    }
}

/// Each subproblem is one step from the whole problem.
fn piece(
    SubproblemV1 { taken, ruled_out, settled, share, .. }: SubproblemV1,
    steps: &mut Vec<StepV2>,
) -> PieceV2 {
    steps.push(StepV2 { after: 0, ruled_out, taken, settled });
    PieceV2 { path: steps.len() as u64, multiplier: None, share, floor: 0 }
}
