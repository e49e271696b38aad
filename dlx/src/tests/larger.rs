//! Problems of 17 to 200 items, where items are reordered and tables have many blocks, against the
//! answers of dynamic programming.

use super::dynamic::{self, Answers, TOP};
use super::interruption::stored;
use super::recorded::draw;
use super::{Forcing, Variant, finished, lesser_instruction_sets, reference};
use crate::{
    BigUint, Deduction, ItemKind, Kernel, OptionId, Outcome, Penalties, Problem, SearchError,
    Shard, Solution, Solver, Stats, Step,
};
use fastrand::Rng;

/// Every mix of shape and features, at four sizes.
const SEEDS: u64 = 3 * 8 * 4;

/// An option before it has its place in the problem.
struct Draft {
    primaries: Vec<usize>,
    /// A secondary item, which belongs to one of those, and its colour or none.
    secondary: Option<(usize, Option<usize>)>,
}

struct Case {
    seed: u64,
    problem: Problem,
    answers: Answers,
}

/// For each item, the earlier ones that its options may have. Later items are deeper in the tree.
fn neighbours(random: &mut Rng, shape: u64, items: usize) -> Vec<Vec<usize>> {
    let mut neighbours = Vec::new();
    let mut line = Vec::new();
    for item in 0..items {
        match shape {
            // A band, a tree whose options join an item to its nearest ancestors, and parts.
            0 => {}
            1 => line.truncate(
                line.len().saturating_sub(random.usize(..4) * random.usize(..2)).clamp(1, 4),
            ),
            _ if random.u8(..12) == 0 => line.clear(),
            _ => {}
        }
        neighbours.push(line.iter().rev().take(if shape == 1 { 2 } else { 3 }).copied().collect());
        line.push(item);
    }
    neighbours
}

impl Case {
    fn new(seed: u64) -> Self {
        let [colours, bounds, costs] = std::array::from_fn(|bit| ((seed / 3) >> bit) & 1 == 1);
        let mut random = Rng::with_seed(seed);
        let items = [17..40, 17..40, 40..100, 100..if colours { 134 } else { 201 }];
        let items = random.usize(items[(seed / 24 % 4) as usize].clone());
        let mut drafts = Vec::new();
        for (item, near) in neighbours(&mut random, seed % 3, items).into_iter().enumerate() {
            for option in 0..random.usize(2..5) {
                // Most items can go alone, so that most problems have solutions.
                let is_alone = option == 0 && random.usize(..items) > 5;
                let others = near.iter().copied().filter(|_| !is_alone && random.u8(..5) < 2);
                let primaries: Vec<_> = others.chain([item]).collect();
                let owner = near.first().filter(|_| colours && random.u8(..3) == 0);
                let colour = Some(random.usize(..3)).filter(|_| random.u8(..5) > 0);
                drafts.push(Draft { primaries, secondary: owner.map(|owner| (owner / 2, colour)) });
            }
        }

        // The engine gets the items and the options in a random order.
        let mut builder = Problem::builder();
        let mut places: Vec<_> = (0..items).collect();
        random.shuffle(&mut places);
        let weights = seed % 5 == 1;
        let soft = seed % 7 == 2;
        let mut ids = vec![None; items];
        let mut scales = vec![1; items];
        for item in places {
            let (min, slack) = if bounds && random.u8(..4) == 0 {
                (random.u32(..3), random.u32(..2))
            } else {
                (1, 0)
            };
            scales[item] = if weights && random.u8(..4) == 0 { 3 } else { 1 };
            let id = builder.primary_times(
                format!("p{item}"),
                min.min(1 + slack)..=(min + slack) * scales[item],
            );
            if soft && random.u8(..5) == 0 {
                let [below, above] = [(); 2].map(|()| random.bool().then(|| random.u64(..20)));
                builder.soften(id, Penalties { below, above });
            }
            ids[item] = Some(id);
        }
        let mut places: Vec<_> = (0..drafts.len()).collect();
        random.shuffle(&mut places);
        let mut order = vec![None; drafts.len()];
        let offset = [0, 0, 1 << 54][random.usize(..3)];
        for place in places {
            let Draft { primaries, secondary } = &drafts[place];
            let secondary = secondary.map(|(item, colour)| {
                (
                    builder.secondary(format!("s{item}")),
                    colour.map(|it| builder.colour(it.to_string())),
                )
            });
            let mut option = builder.option();
            for &item in primaries {
                let weight = if scales[item] > 1 { random.u32(1..=scales[item]) } else { 1 };
                option = option.weighted(ids[item].unwrap(), weight);
            }
            option = match secondary {
                Some((item, Some(colour))) => option.coloured(item, colour),
                Some((item, None)) => option.item(item),
                None => option,
            };
            option = if costs { option.cost(offset + random.u64(..30)) } else { option };
            order[place] = Some(option.add().unwrap());
        }
        let problem = builder.build().unwrap();
        let answers = dynamic::answers(&problem, &order.into_iter().flatten().collect::<Vec<_>>());
        Self { seed, problem, answers }
    }

    /// The users' thresholds on each kernel, on threads and with a tiny memo, and each structure
    /// forced. Without a structure, only the smaller problems can be searched.
    fn variants(&self) -> Vec<Variant> {
        let plain = Variant::PLAIN;
        let is_small = self.problem.items().len() < 28;
        let mut variants = vec![
            plain,
            Variant { kernel: Kernel::Links, threads: 3, ..plain },
            Variant { forcing: Forcing::Tree, ..plain },
        ];
        let bits = Variant { kernel: Kernel::Bits, memory: 100 << 10, ..plain };
        variants.extend(lesser_instruction_sets().map(|simd| Variant { simd: Some(simd), ..bits }));
        let forcings = [
            Forcing::Frontier,
            Forcing::Sweep,
            Forcing::Relaxed,
            Forcing::Search,
            Forcing::Filters,
            Forcing::RandomDuals,
        ];
        variants.extend(
            forcings.map(|forcing| Variant { forcing, ..plain }).into_iter().filter(|_| is_small),
        );
        variants.extend(is_small.then_some(Variant {
            forcing: Forcing::Tree,
            threads: 3,
            ..plain
        }));
        variants
    }

    fn assert_is_solution(&self, options: &[OptionId]) {
        let mut uses = vec![Vec::new(); self.problem.items().len()];
        for (item, colour) in options.iter().flat_map(|&option| self.problem.entries(option)) {
            uses[item.index()].push(colour);
        }
        let holds =
            self.problem.items().zip(uses).all(|(item, uses)| match self.problem.item_kind(item) {
                ItemKind::Primary { .. } => {
                    let sum =
                        options.iter().map(|&it| reference::weight(&self.problem, it, item)).sum();
                    reference::penalty(&self.problem, item, sum).is_some()
                }
                ItemKind::Secondary => {
                    uses.len() < 2 || uses.iter().all(|it| it.is_some() && *it == uses[0])
                }
            });
        assert!(holds && options.is_sorted_by(|one, other| one < other), "seed {}", self.seed);
    }

    fn costs_of(&self, solutions: &[Solution]) -> Vec<u64> {
        solutions.iter().for_each(|solution| self.assert_is_solution(solution.options()));
        assert!(solutions.windows(2).all(|pair| pair[0] != pair[1]), "seed {}", self.seed);
        solutions.iter().map(Solution::cost).collect()
    }

    fn deduction(&self, options: &[OptionId]) -> Deduction {
        let is_solvable = self.answers.count != BigUint::ZERO;
        if is_solvable { Deduction::Options(options.to_vec()) } else { Deduction::Unsolvable }
    }
}

#[test]
fn every_question_gets_the_answer_of_dynamic_programming() {
    let mut solvable = 0;
    let mut stats = Stats::default();
    for case in (0..SEEDS).map(Case::new) {
        let Answers { count, cheapest, forced, impossible } = &case.answers;
        solvable += u64::from(*count != BigUint::ZERO);
        for variant in case.variants() {
            let mut solver = variant.solver(&case.problem);
            let run = format!("seed {}, {variant:?}", case.seed);
            let mut first = Vec::new();
            while first.len() < 20
                && let Step::Solution(solution) = solver.step().unwrap()
            {
                case.assert_is_solution(solution.options());
                assert!(!first.contains(solution), "{run}");
                first.push(solution.clone());
            }
            assert_eq!(BigUint::from(first.len()), count.clone().min(20u8.into()), "{run}");
            assert_eq!(finished(solver.count()), *count, "{run}");
            for top in [1, TOP] {
                assert_eq!(
                    case.costs_of(&finished(solver.best(top))),
                    cheapest[..top.min(cheapest.len())],
                    "{run}"
                );
            }
            assert_eq!(finished(solver.forced()), case.deduction(forced), "{run}");
            assert_eq!(finished(solver.impossible()), case.deduction(impossible), "{run}");
            stats += solver.stats();
        }
    }
    super::assert_all_fired(&stats, &[]);
    assert!((SEEDS / 2..SEEDS - 5).contains(&solvable), "{solvable} of {SEEDS} have solutions");
}

#[test]
fn records_agree_with_dynamic_programming() {
    // The largest problems have too many different costs for a quick test.
    for case in (0..SEEDS * 3 / 4).map(Case::new) {
        let Answers { count, cheapest, forced, impossible } = &case.answers;
        let variants = case.variants();
        let mut solver = variants[case.seed as usize % variants.len()].solver(&case.problem);
        let by_option = finished(solver.count_by_option());
        let by_cost = finished(solver.count_by_cost());
        assert_eq!(by_cost.iter().map(|it| &it.1).sum::<BigUint>(), *count, "seed {}", case.seed);
        assert_eq!(by_cost.first().map(|it| it.0), cheapest.first().copied());
        // Both sides are the cost of all solutions together, but for penalties.
        let options = || case.problem.options().zip(&by_option);
        let without_penalties: BigUint =
            options().map(|(option, count)| count * case.problem.cost(option)).sum();
        let all: BigUint = by_cost.iter().map(|(cost, count)| count * cost).sum();
        assert!(
            without_penalties == all || case.problem.has_soft_rules() && without_penalties < all
        );
        if let Some(drawn) = draw(&mut solver) {
            case.assert_is_solution(&drawn);
            let with = |times: &BigUint| {
                Vec::from_iter(options().filter(|it| it.1 == times).map(|it| it.0))
            };
            assert_eq!((&with(count), &with(&BigUint::ZERO)), (forced, impossible));
        }
    }
}

#[test]
fn shards_add_up() {
    for case in (0..SEEDS).step_by(5).map(Case::new) {
        let mut solver = case.problem.solver();
        let mut count = BigUint::ZERO;
        let mut costs = Vec::new();
        for index in 1..=2 {
            solver.set_shard(Shard::new(index, 2));
            count += finished(solver.count());
            costs.extend(case.costs_of(&finished(solver.best(TOP))));
        }
        costs.sort_unstable();
        costs.truncate(TOP);
        assert_eq!(
            (&count, &costs),
            (&case.answers.count, &case.answers.cheapest),
            "seed {}",
            case.seed
        );
    }
}

/// Moves the search to a solver of another kind after ever more nodes. Also gives the moves.
fn resumed<T>(
    case: &Case,
    search: impl Fn(&mut Solver) -> Result<Outcome<T>, SearchError>,
) -> (T, u32) {
    let variants = case.variants();
    let mut saved = None;
    for moves in 0.. {
        let mut solver =
            variants[(case.seed as usize + moves as usize) % variants.len()].solver(&case.problem);
        saved.into_iter().for_each(|saved| solver.resume(saved).unwrap());
        solver.set_node_limit(Some(1 + case.seed % 7 + 3u64.pow(moves)));
        if let Outcome::Finished(answer) = search(&mut solver).unwrap() {
            return (answer, moves);
        }
        if let Some((bound, cheapest)) = solver.lower_bound().zip(case.answers.cheapest.first()) {
            assert!(bound <= *cheapest, "seed {}", case.seed);
        }
        saved = solver.checkpoint().map(stored);
    }
    unreachable!()
}

#[test]
fn checkpoints_resume() {
    let mut all_moves = 0;
    for case in (0..SEEDS).map(Case::new) {
        let (count, moves) = resumed(&case, Solver::count);
        assert_eq!(count, case.answers.count, "seed {}", case.seed);
        let (best, more_moves) = resumed(&case, |solver| solver.best(TOP));
        assert_eq!(case.costs_of(&best), case.answers.cheapest, "seed {}", case.seed);
        all_moves += moves + more_moves;
    }
    assert!(u64::from(all_moves) > 4 * SEEDS, "{all_moves}");
}
