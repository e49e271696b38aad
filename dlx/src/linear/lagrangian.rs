//! A Lagrangian bound on a whole program, by the volume algorithm (Barahona and Anbil, 2000).
//!
//! All rows are relaxed, so a step takes one pass. It is a subgradient method that steps from the best
//! duals so far, along an average of the past subgradients. Floating point only suggests the duals: the
//! bound that prunes is worked out again in integers.

use super::program::{Program, Row};

/// A step is this share of Polyak's at first. The share grows after a step that gains, and shrinks
/// after so many that do not. The duals have converged once it is tiny.
const FIRST_STEP: f64 = 0.1;
const MOST_STEP: f64 = 2.0;
const LEAST_STEP: f64 = 1e-4;
const GROWTH: f64 = 1.1;
const SHRINKAGE: f64 = 0.66;
const PATIENCE: u32 = 8;

/// The weight of the newest subgradient in the average.
const NEWEST_SHARE: f64 = 0.1;

/// Steps aim at the incumbent's cost, but at most this share beyond the bound so far.
const MOST_AIM: f64 = 0.1;

/// Exact duals have so many bits after the point, and stay below `MOST_DUAL` so that no sum overflows.
const FRACTION_BITS: u32 = 20;
const MOST_DUAL: f64 = (1u64 << 44) as f64;

/// The least and the most sum that minimise a row's term of the bound, `dual * sum + penalty(sum)`.
fn cheapest_sums(row: &Row, dual: f64) -> (f64, f64) {
    let corners = row.corners();
    let slopes = [dual - row.prices[0] as f64, dual, dual + row.prices[1] as f64];
    let falling = slopes.iter().filter(|&&slope| slope < 0.0).count();
    let not_rising = slopes.iter().filter(|&&slope| slope <= 0.0).count();
    (corners[falling] as f64, corners[not_rising] as f64)
}

/// Moves a dual, but not past a value where its row's term has a kink.
fn moved(row: &Row, dual: f64, step: f64) -> f64 {
    if row.least == row.most {
        return dual + step;
    }
    let kinks = [row.prices[0] as f64, 0.0, -row.prices[1] as f64];
    kinks
        .into_iter()
        .fold(dual + step, |new, kink| if (dual - kink) * (new - kink) < 0.0 { kink } else { new })
}

pub(crate) struct Volume {
    /// The best duals so far, and their bound without the program's constant.
    pub duals: Vec<f64>,
    bound: f64,
    /// A moving average of the rows' sums in the relaxation's solutions.
    mean_sums: Vec<f64>,
    step: f64,
    failures: u32,
    mean_cost: f64,
}

impl Volume {
    pub fn new(program: &Program) -> Self {
        let duals = vec![0.0; program.row_count()];
        let (bound, mean_sums) = evaluate(program, &duals);
        let total: f64 = program.costs.iter().map(|cost| cost.abs() as f64).sum();
        let mean_cost = (total / program.column_count().max(1) as f64).max(1.0);
        Self { duals, bound, mean_sums, step: FIRST_STEP, failures: 0, mean_cost }
    }

    pub fn has_converged(&self) -> bool {
        self.step < LEAST_STEP
    }

    /// The effort of one step.
    pub fn step_effort(program: &Program) -> u64 {
        program.pass() + 10 * program.row_count() as u64
    }

    pub fn step(&mut self, program: &Program, incumbent: Option<u64>) {
        // Rows are scaled to weights of about 1, or else those with large weights would set the pace.
        let rows = || program.rows.iter().zip(&self.duals);
        let shortfalls = rows().zip(&self.mean_sums).map(|((row, &dual), &sum)| {
            let (least, most) = cheapest_sums(row, dual);
            (sum.clamp(least, most) - sum) / row.mean_weight
        });
        let direction: Vec<_> = shortfalls.collect();
        let norm: f64 = direction.iter().map(|it| it * it).sum();
        let gap = incumbent.map_or(f64::INFINITY, |cost| {
            (i128::from(cost) - program.constant) as f64 - self.bound
        });
        let aim = gap.min((MOST_AIM * self.bound.abs()).max(self.mean_cost * norm.sqrt()));
        let length = self.step * aim / norm.max(1.0);
        let trial = rows()
            .zip(&direction)
            .map(|((row, &dual), slope)| moved(row, dual, length * slope / row.mean_weight));
        let trial: Vec<_> = trial.collect();

        let (bound, sums) = evaluate(program, &trial);
        for (mean, sum) in self.mean_sums.iter_mut().zip(sums) {
            *mean += NEWEST_SHARE * (sum - *mean);
        }
        if bound > self.bound {
            self.duals = trial;
            self.bound = bound;
            self.failures = 0;
            self.step = (self.step * GROWTH).min(MOST_STEP);
        } else {
            self.failures += 1;
            if self.failures.is_multiple_of(PATIENCE) {
                self.step *= SHRINKAGE;
            }
        }
    }
}

/// The bound of these duals, and the rows' sums in the relaxation's solution.
fn evaluate(program: &Program, duals: &[f64]) -> (f64, Vec<f64>) {
    let mut bound = 0.0;
    let mut sums = vec![0.0; program.row_count()];
    for (column, &cost) in (0..).zip(&program.costs) {
        let entries = program.columns.edges(column);
        let reduced_cost = entries.clone().fold(cost as f64, |cost, (row, weight)| {
            cost - duals[row as usize] * f64::from(weight)
        });
        if reduced_cost < 0.0 {
            bound += reduced_cost;
            entries.for_each(|(row, weight)| sums[row as usize] += f64::from(weight));
        }
    }
    for (row, &dual) in program.rows.iter().zip(duals) {
        let (sum, _) = cheapest_sums(row, dual);
        bound += dual * sum + row.penalty(sum as i64) as f64;
    }
    (bound, sums)
}

/// The bound of some duals, and their reduced costs, in fixed point.
pub(crate) struct ExactBound {
    bound: i128,
    pub(super) reduced_costs: Vec<i128>,
}

impl ExactBound {
    /// The effort of [`Self::new`], in passes over the program.
    pub const PASSES: u64 = 3;

    /// Any duals give a valid bound.
    pub fn new(program: &Program, duals: &[f64]) -> Self {
        let fixed = |dual: &f64| {
            (dual.clamp(-MOST_DUAL, MOST_DUAL) * f64::from(1 << FRACTION_BITS)) as i128
        };
        let duals: Vec<_> = duals.iter().map(fixed).collect();
        let reduced_cost = |(column, &cost): (u32, &i64)| {
            let entries = program.columns.edges(column);
            let paid: i128 =
                entries.map(|(row, weight)| duals[row as usize] * i128::from(weight)).sum();
            (i128::from(cost) << FRACTION_BITS) - paid
        };
        let reduced_costs: Vec<_> = (0..).zip(&program.costs).map(reduced_cost).collect();
        let mut bound = program.constant << FRACTION_BITS;
        bound += reduced_costs.iter().map(|&cost| cost.min(0)).sum::<i128>();
        for (row, dual) in program.rows.iter().zip(duals) {
            let term =
                |sum: i64| dual * i128::from(sum) + (i128::from(row.penalty(sum)) << FRACTION_BITS);
            bound += row.corners().map(term).into_iter().fold(i128::MAX, i128::min);
        }
        Self { bound, reduced_costs }
    }

    /// A cost that no solution is below.
    pub fn lower_bound(&self) -> u64 {
        self.lower_bound_with(0)
    }

    /// The same for the solutions that go against a reduced cost of at least this size.
    pub(super) fn lower_bound_with(&self, reduced_cost: i128) -> u64 {
        let rounded_up = -(-(self.bound + reduced_cost) >> FRACTION_BITS);
        rounded_up.clamp(0, u64::MAX.into()) as u64
    }
}
