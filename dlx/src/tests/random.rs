//! Random problems with every mix of features.

use super::reference;
use crate::{ItemId, OptionId, Penalties, Problem};
use fastrand::Rng;

pub struct Case {
    pub seed: u64,
    pub problem: Problem,
    pub taken: Vec<OptionId>,
    pub ruled_out: Vec<OptionId>,
    pub solutions: Vec<Vec<OptionId>>,
}

impl Case {
    /// The seed's low bits say which features there are, so that 128 seeds in a row have every mix.
    /// Weights and soft rules go by the seed's remainders, and so meet every mix too.
    pub fn new(seed: u64) -> Self {
        let [secondary, colours, bounds, costs, assumptions, banded, padded] =
            std::array::from_fn(|bit| seed >> bit & 1 == 1);
        let mut random = Rng::with_seed(seed);
        let weights = seed.is_multiple_of(5);
        let soft = seed % 7 < 2;
        let mut builder = Problem::builder();
        let mut scaled = Vec::new();
        let mut most_taken = 0;
        let primaries: Vec<_> = (0..random.usize(1..=if banded { 11 } else { 7 }))
            .map(|item| {
                let min = if bounds && random.bool() { random.u32(0..3) } else { 1 };
                let slack = if bounds && random.bool() { random.u32(0..3) } else { 0 };
                let scale = if weights { [1, 1, 3, 4, 1000][random.usize(..5)] } else { 1 };
                let min = min * scale;
                let slack = slack * scale + if scale > 1 { random.u32(..scale) } else { 0 };
                most_taken += u64::from(min + slack).max(1);
                let item = builder.primary_times(format!("p{item}"), min..=min + slack);
                scaled.push(scale);
                if soft && random.u8(..3) == 0 {
                    let [below, above] =
                        [(); 2].map(|()| (random.u8(..4) > 0).then(|| random.u64(..12)));
                    builder.soften(item, Penalties { below, above });
                }
                item
            })
            .collect();
        let secondaries: Vec<_> = (0..if secondary || colours { random.usize(1..5) } else { 0 })
            .map(|item| builder.secondary(format!("s{item}")))
            .collect();
        let palette = ["red", "green"].map(|name| builder.colour(name));
        // Options that can never be taken spread the others over tables of every width.
        let trap = padded.then(|| [builder.primary("trap"), builder.primary("bait")]);
        let padding = random.usize(..40);

        let options = random
            .usize(
                ..=if soft {
                    11
                } else if bounds || weights {
                    14
                } else {
                    24
                },
            )
            .max(primaries.len() + 2);
        let cost_scale = [1, 1, 1000, 1 << 53][random.usize(..4)];
        // Some totals then pass 2⁶³, and differ only in their last digits.
        let offset = if random.u8(..4) == 0 && cost_scale == 1 && !soft {
            (u64::MAX - 1000) / most_taken
        } else {
            0
        };
        for position in 0..options {
            // A banded problem has a narrow frontier, and falls into parts.
            let centre = position * primaries.len() / options;
            let near = if banded {
                &primaries[centre..primaries.len().min(centre + 3)]
            } else {
                &primaries
            };
            let size =
                if random.u8(..20) == 0 { 0 } else { random.usize(1..=3).min(random.usize(1..=3)) };
            let mut option = builder.option();
            for item in sample(&mut random, near, size) {
                option = match scaled[item.index()] {
                    1 => option.item(item),
                    scale => option.weighted(item, random.u32(1..=scale + 1)),
                };
            }
            let size = random.usize(0..=2).min(random.usize(0..=3));
            for item in sample(&mut random, &secondaries, size) {
                option = match colours && (!secondary || random.u8(..4) > 0) {
                    true => option.coloured(item, palette[random.usize(..2)]),
                    false => option.item(item),
                };
            }
            if costs {
                option = option.cost(offset + random.u64(..20) * cost_scale + random.u64(..3));
            }
            option.add().unwrap();
            for _ in 0..if padded { padding } else { 0 } {
                let item = primaries[centre];
                builder.option().items([item, trap.unwrap()[0]]).add().unwrap();
            }
        }
        if let Some(trap) = trap {
            builder.option().items(trap).add().unwrap();
        }
        let problem = builder.build().unwrap();

        let all: Vec<_> = problem.options().step_by(if padded { padding + 1 } else { 1 }).collect();
        let mut some = |most| {
            let count = if assumptions { random.usize(..=most) } else { 0 };
            (0..count).map(|_| all[random.usize(..all.len())]).collect::<Vec<_>>()
        };
        let taken = some(2);
        let ruled_out = some(3);
        let solutions = if padded {
            solutions_without_padding(&problem, padding, &taken, &ruled_out)
        } else {
            reference::solutions(&problem, &taken, &ruled_out)
        };
        Self { seed, problem, taken, ruled_out, solutions }
    }
}

fn sample(random: &mut Rng, items: &[ItemId], count: usize) -> Vec<ItemId> {
    let mut items = items.to_vec();
    random.shuffle(&mut items);
    items.truncate(count);
    items
}

/// Only the last option covers the bait, and it takes the trap, so no solution has any padding.
/// Brute force would be slow to learn that.
fn solutions_without_padding(
    problem: &Problem,
    padding: usize,
    taken: &[OptionId],
    ruled_out: &[OptionId],
) -> Vec<Vec<OptionId>> {
    let padding: Vec<_> = problem.options().filter(|it| it.index() % (padding + 1) != 0).collect();
    reference::solutions(problem, taken, &[ruled_out, &padding].concat())
}
