//! Version 2, in which subproblems store their common first steps once, and a search for the best
//! may have independent parts.

use crate::count::Count;
use crate::path::{self, Path};
use crate::problem::{ItemId, OptionId};
use crate::question::Ranking;
use crate::snapshot;
use hashbrown::HashMap;
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A piece's share of the tree is stored as a whole number out of this, so that it does not depend
/// on how a format writes floating point.
const WHOLE_SHARE: f64 = 1e15;

/// `S` is a stored value: a count in decimal, or a list of solutions.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Search")]
pub(super) struct SearchV2<S> {
    /// Path 0 is the whole problem, and path `k` ends with `steps[k - 1]`.
    pub steps: Vec<StepV2>,
    pub multipliers: Vec<S>,
    pub backlog: BacklogV2<S>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Step")]
pub(super) struct StepV2 {
    /// The path that comes before it, which is an earlier one.
    pub after: u64,
    pub ruled_out: Vec<u32>,
    pub taken: Vec<u32>,
    pub settled: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Backlog")]
pub(super) struct BacklogV2<S> {
    pub total: S,
    pub pending: Vec<PieceV2>,
    pub products: Vec<ProductV2<S>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Product")]
pub(super) struct ProductV2<S> {
    pub factor: BacklogV2<S>,
    pub rest: PieceV2,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Piece")]
pub(super) struct PieceV2 {
    pub path: u64,
    /// A place in `multipliers`.
    pub multiplier: Option<u64>,
    pub share: u64,
    /// A lower bound on the cost of its solutions. The name is part of the format.
    pub floor: u64,
}

/// A value that has a stored form.
pub(super) trait Storable: Sized {
    type Stored;

    fn store(&self) -> Self::Stored;

    fn read(stored: Self::Stored) -> Result<Self, String>;
}

impl Storable for Count {
    type Stored = String;

    fn store(&self) -> String {
        self.to_big().to_string()
    }

    fn read(text: String) -> Result<Self, String> {
        text.parse::<BigUint>().map(Self::from).map_err(|_| format!("`{text}` is not a count"))
    }
}

impl Storable for Ranking {
    type Stored = Vec<Vec<u32>>;

    fn store(&self) -> Self::Stored {
        self.solutions().map(numbers).collect()
    }

    fn read(solutions: Self::Stored) -> Result<Self, String> {
        Ok(Self::without_costs(solutions.into_iter().map(options).collect()))
    }
}

fn numbers(options: &[OptionId]) -> Vec<u32> {
    options.iter().map(|option| option.0).collect()
}

fn options(numbers: Vec<u32>) -> Vec<OptionId> {
    numbers.into_iter().map(OptionId).collect()
}

pub(super) fn store<V: Storable>(backlog: &snapshot::Backlog<V>) -> SearchV2<V::Stored> {
    let paths = HashMap::from([(Path::default().identity(), 0)]);
    let mut writer =
        BacklogWriter { steps: Vec::new(), paths, multipliers: Vec::new(), places: HashMap::new() };
    let backlog = writer.backlog(backlog);
    SearchV2 { steps: writer.steps, multipliers: writer.multipliers, backlog }
}

struct BacklogWriter<V: Storable> {
    steps: Vec<StepV2>,
    /// The numbers of the paths that have been written, by their identities.
    paths: HashMap<usize, u64>,
    multipliers: Vec<V::Stored>,
    /// The places of the multipliers that have been written, by their addresses.
    places: HashMap<*const V, u64>,
}

impl<V: Storable> BacklogWriter<V> {
    fn backlog(&mut self, backlog: &snapshot::Backlog<V>) -> BacklogV2<V::Stored> {
        let pending = backlog.pending.iter().map(|piece| self.piece(piece)).collect();
        let product = |it: &snapshot::Product<V>| ProductV2 {
            factor: self.backlog(&it.factor),
            rest: self.piece(&it.rest),
        };
        BacklogV2 {
            total: backlog.total.store(),
            pending,
            products: backlog.products.iter().map(product).collect(),
        }
    }

    fn piece(&mut self, piece: &snapshot::Piece<V>) -> PieceV2 {
        let multiplier = piece.multiplier.as_ref().map(|multiplier| {
            *self.places.entry(Arc::as_ptr(multiplier)).or_insert_with(|| {
                self.multipliers.push(multiplier.store());
                self.multipliers.len() as u64 - 1
            })
        });
        let share = (piece.share * WHOLE_SHARE) as u64;
        let floor = piece.lower_bound;
        PieceV2 { path: self.path(&piece.subproblem.path), multiplier, share, floor }
    }

    /// Writes those steps of the path that are new, and returns its number.
    fn path(&mut self, mut path: &Path) -> u64 {
        let mut unwritten = Vec::new();
        while let Some((before, step)) =
            path.split_last().filter(|_| !self.paths.contains_key(&path.identity()))
        {
            unwritten.push((path.identity(), step));
            path = before;
        }
        unwritten.into_iter().rfold(self.paths[&path.identity()], |after, (identity, step)| {
            let settled = step.settled.iter().map(|item| item.0).collect();
            self.steps.push(StepV2 {
                after,
                ruled_out: numbers(&step.ruled_out),
                taken: numbers(&step.taken),
                settled,
            });
            self.paths.insert(identity, self.steps.len() as u64);
            self.steps.len() as u64
        })
    }
}

pub(super) fn read<V: Storable>(
    search: SearchV2<V::Stored>,
) -> Result<snapshot::Backlog<V>, String> {
    let mut paths = vec![Path::default()];
    for StepV2 { after, ruled_out, taken, settled } in search.steps {
        let settled = settled.into_iter().map(ItemId).collect();
        let step = path::Change { ruled_out: options(ruled_out), taken: options(taken), settled };
        paths.push(find(&paths, after, "path")?.then(step));
    }
    let multipliers = search.multipliers.into_iter().map(|stored| V::read(stored).map(Arc::new));
    BacklogReader { paths, multipliers: multipliers.collect::<Result<_, _>>()? }
        .backlog(search.backlog)
}

fn find<'l, T>(list: &'l [T], place: u64, what: &str) -> Result<&'l T, String> {
    let found = usize::try_from(place).ok().and_then(|place| list.get(place));
    found.ok_or_else(|| format!("there is no {what} {place}"))
}

struct BacklogReader<V> {
    paths: Vec<Path>,
    multipliers: Vec<Arc<V>>,
}

impl<V: Storable> BacklogReader<V> {
    fn backlog(&self, backlog: BacklogV2<V::Stored>) -> Result<snapshot::Backlog<V>, String> {
        let product = |it: ProductV2<V::Stored>| {
            Ok(snapshot::Product { factor: self.backlog(it.factor)?, rest: self.piece(it.rest)? })
        };
        Ok(snapshot::Backlog {
            total: V::read(backlog.total)?,
            pending: backlog
                .pending
                .into_iter()
                .map(|piece| self.piece(piece))
                .collect::<Result<_, _>>()?,
            products: backlog.products.into_iter().map(product).collect::<Result<_, String>>()?,
        })
    }

    fn piece(&self, piece: PieceV2) -> Result<snapshot::Piece<V>, String> {
        let multiplier =
            piece.multiplier.map(|place| find(&self.multipliers, place, "multiplier").cloned());
        Ok(snapshot::Piece {
            subproblem: find(&self.paths, piece.path, "path")?.clone().into(),
            multiplier: multiplier.transpose()?,
            share: piece.share as f64 / WHOLE_SHARE,
            lower_bound: piece.floor,
        })
    }
}
