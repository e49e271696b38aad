//! Work that is still to do, in terms of options and items only.

use crate::problem::{ItemId, OptionId};
use num_bigint::BigUint;

/// The problem with some options taken and others ruled out.
#[derive(Clone, Debug)]
pub(crate) struct Subproblem {
    pub taken: Vec<OptionId>,
    pub ruled_out: Vec<OptionId>,
    /// The items of independent parts that are counted elsewhere. They are left out, with their
    /// options, once `taken` are taken.
    pub settled: Vec<ItemId>,
    /// What each of its solutions counts for.
    pub multiplier: BigUint,
    /// Its estimated share of the whole search.
    pub share: f64,
    /// No solution in it that is still wanted costs less. A checkpoint does not keep this.
    pub least_cost: u64,
}

impl Subproblem {
    pub fn new(taken: Vec<OptionId>, ruled_out: Vec<OptionId>) -> Self {
        Self {
            taken,
            ruled_out,
            settled: Vec::new(),
            multiplier: 1u8.into(),
            share: 1.0,
            least_cost: 0,
        }
    }
}

/// A count in the making: `total`, plus the counts of `pending` and of `products`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Backlog {
    pub total: BigUint,
    /// Disjoint. The last is searched first.
    pub pending: Vec<Subproblem>,
    pub products: Vec<Product>,
}

/// A subproblem whose multiplier lacks a factor that is still being counted.
#[derive(Clone, Debug)]
pub(crate) struct Product {
    pub factor: Backlog,
    pub rest: Subproblem,
}

impl Backlog {
    pub fn of(pending: Vec<Subproblem>) -> Self {
        Self { pending, ..Self::default() }
    }

    pub fn is_done(&self) -> bool {
        self.pending.is_empty() && self.products.is_empty()
    }

    pub fn absorb(&mut self, other: Self) {
        self.total += other.total;
        self.pending.extend(other.pending);
        self.products.extend(other.products);
    }

    pub fn share(&self) -> f64 {
        let pending = self.pending.iter().map(|subproblem| subproblem.share);
        pending.chain(self.products.iter().map(|it| it.factor.share() + it.rest.share)).sum()
    }

    /// The backlog to work on now: the innermost factor that is unfinished.
    pub fn innermost(&mut self) -> &mut Self {
        if self.products.is_empty() {
            return self;
        }
        self.products.last_mut().expect("there is a product").factor.innermost()
    }

    /// Moves the innermost factor, which must be done, into its multiplier.
    pub fn fold_innermost(&mut self) {
        let Some(Product { mut factor, mut rest }) = self.products.pop() else { return };
        if !factor.products.is_empty() {
            factor.fold_innermost();
            self.products.push(Product { factor, rest });
        } else if factor.total != BigUint::ZERO {
            rest.multiplier *= factor.total;
            self.pending.push(rest);
        }
    }
}
