//! A checkpoint as it is stored. These types are the format: change none of them, and add a version.

use super::Saved;
use crate::problem::{ItemId, OptionId};
use crate::search;
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

/// Shares are whole numbers of this many parts, so that they read back as they were written.
const WHOLE_SHARE: f64 = 1e15;

#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint {
    version: u32,
    /// 32 hexadecimal digits.
    fingerprint: String,
    job: Job,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Job {
    Count(Backlog),
    Best { top: u64, found: Vec<Vec<u32>>, pending: Vec<Subproblem> },
}

#[derive(Serialize, Deserialize)]
struct Backlog {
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
struct Subproblem {
    taken: Vec<u32>,
    ruled_out: Vec<u32>,
    settled: Vec<u32>,
    /// In decimal.
    multiplier: String,
    share: u64,
}

fn numbers(options: Vec<OptionId>) -> Vec<u32> {
    options.into_iter().map(|option| option.0).collect()
}

fn options(numbers: Vec<u32>) -> Vec<OptionId> {
    numbers.into_iter().map(OptionId).collect()
}

fn decimal(text: &str) -> Result<BigUint, String> {
    text.parse().map_err(|_| format!("`{text}` is not a count"))
}

fn store_all<T, S: From<T>>(values: Vec<T>) -> Vec<S> {
    values.into_iter().map(S::from).collect()
}

fn read_all<S, T: TryFrom<S, Error = String>>(stored: Vec<S>) -> Result<Vec<T>, String> {
    stored.into_iter().map(T::try_from).collect()
}

impl From<super::Checkpoint> for Checkpoint {
    fn from(checkpoint: super::Checkpoint) -> Self {
        let job = match checkpoint.saved {
            Saved::Count(backlog) => Job::Count(backlog.into()),
            Saved::Best { top, found, pending } => Job::Best {
                top: top as u64,
                found: found.into_iter().map(numbers).collect(),
                pending: store_all(pending),
            },
        };
        Self { version: VERSION, fingerprint: format!("{:032x}", checkpoint.fingerprint), job }
    }
}

impl TryFrom<Checkpoint> for super::Checkpoint {
    type Error = String;

    fn try_from(stored: Checkpoint) -> Result<Self, String> {
        if stored.version != VERSION {
            return Err(format!("checkpoint version {} needs a later release", stored.version));
        }
        let fingerprint = u128::from_str_radix(&stored.fingerprint, 16)
            .map_err(|_| format!("`{}` is not a fingerprint", stored.fingerprint))?;
        let saved = match stored.job {
            Job::Count(backlog) => Saved::Count(backlog.try_into()?),
            Job::Best { top, found, pending } => Saved::Best {
                top: top.try_into().unwrap_or(usize::MAX),
                found: found.into_iter().map(options).collect(),
                pending: read_all(pending)?,
            },
        };
        Ok(Self { fingerprint, saved })
    }
}

impl From<search::Backlog> for Backlog {
    fn from(search::Backlog { total, pending, products }: search::Backlog) -> Self {
        Self {
            total: total.to_string(),
            pending: store_all(pending),
            products: store_all(products),
        }
    }
}

impl TryFrom<Backlog> for search::Backlog {
    type Error = String;

    fn try_from(Backlog { total, pending, products }: Backlog) -> Result<Self, String> {
        Ok(Self {
            total: decimal(&total)?,
            pending: read_all(pending)?,
            products: read_all(products)?,
        })
    }
}

impl From<search::Product> for Product {
    fn from(product: search::Product) -> Self {
        Self { factor: product.factor.into(), rest: product.rest.into() }
    }
}

impl TryFrom<Product> for search::Product {
    type Error = String;

    fn try_from(stored: Product) -> Result<Self, String> {
        Ok(Self { factor: stored.factor.try_into()?, rest: stored.rest.try_into()? })
    }
}

impl From<search::Subproblem> for Subproblem {
    fn from(subproblem: search::Subproblem) -> Self {
        Self {
            taken: numbers(subproblem.taken),
            ruled_out: numbers(subproblem.ruled_out),
            settled: subproblem.settled.into_iter().map(|item| item.0).collect(),
            multiplier: subproblem.multiplier.to_string(),
            share: (subproblem.share * WHOLE_SHARE) as u64,
        }
    }
}

impl TryFrom<Subproblem> for search::Subproblem {
    type Error = String;

    fn try_from(stored: Subproblem) -> Result<Self, String> {
        Ok(Self {
            taken: options(stored.taken),
            ruled_out: options(stored.ruled_out),
            settled: stored.settled.into_iter().map(ItemId).collect(),
            multiplier: decimal(&stored.multiplier)?,
            share: stored.share as f64 / WHOLE_SHARE,
            least_cost: 0,
        })
    }
}
