//! Problems that their shape makes easy.

use crate::kinds::Answer::{Cheapest, Count, Forced, Impossible, Solvable};
use crate::kinds::families::{
    agree, board, choose, dominating_sets, features, latin, odd_clique, partitions, queens,
    sparse_dominoes, sudoku, tree_like, triangles,
};
use crate::kinds::{NONE, assert_quick, finished, size, solver_within};
use dlx::{BigUint, Kernel, Step};

const ROOK: [(usize, isize); 2] = [(0, 1), (1, 0)];
const KING: [(usize, isize); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

#[test]
fn independent_parts_serve_every_question() {
    for count in [40, 1000] {
        let answers = [
            Count(BigUint::from(4u8).pow(count)),
            Cheapest(Some(45 * u64::from(count))),
            Forced(Some(0)),
        ];
        assert_quick(&triangles(count as usize), &answers, 30);
    }
    let top = finished(solver_within(&triangles(40).build(), 100).best(500));
    assert!(top.len() == 500 && top.iter().all(|solution| solution.cost() == 45 * 40));
}

#[test]
fn long_chains_of_forced_options_are_quick_and_agree_with_the_links() {
    // The smaller has dilemmas, and the larger has more words of fields than one word can mark.
    for (n, blank, seed) in [(17, 42, 1), (17, 44, 2), (31, 32, 1), (31, 33, 4)] {
        let draft = latin(n, blank, seed);
        let mut links = solver_within(&draft.build(), 100);
        links.set_kernel(Kernel::Links);
        let count = finished(links.count());
        assert!(count > 1u8.into());
        let impossible = size(finished(links.impossible()));
        assert_quick(&draft, &[Count(count), Impossible(impossible)], 100);
    }
}

#[test]
fn a_dead_part_is_seen_beside_free_choices() {
    for (choices, size) in [(40, 5), (300, 9)] {
        assert_quick(&odd_clique(choices, size, 0), &NONE, 20);
        assert_quick(
            &odd_clique(choices, size, 1),
            &[Forced(Some(1)), Impossible(Some(size - 1))],
            100,
        );
    }
}

#[test]
fn a_listing_gets_past_dead_residues_after_its_first_solution() {
    // Taking the spare corner's edge leaves an odd clique, whatever the free choices are.
    let mut solver = solver_within(&odd_clique(10, 7, 1).build(), 20);
    let mut solutions = 0;
    while let Step::Solution(_) = solver.step().unwrap() {
        solutions += 1;
    }
    assert_eq!(solutions, 15 << 10);
}

#[test]
fn a_strip_of_odd_area_has_no_cover() {
    for (rows, columns) in [(5, 41), (101, 3)] {
        assert_quick(&board(rows, columns, &KING), &NONE, 300);
    }
}

#[test]
fn tree_like_problems_are_polynomial() {
    for (vertices, width) in [(1000, 3), (300, 5)] {
        let draft = tree_like(vertices, width);
        let count = finished(solver_within(&draft.build(), 300).count());
        assert!(count.bits() > vertices as u64 / 2);
        assert_quick(&draft, &[Count(count), Cheapest(Some(10 * vertices as u64))], 300);
    }
}

#[test]
fn an_item_that_is_needed_at_least_once_is_one_bit_of_a_sweep() {
    assert_quick(&dominating_sets(8), &[Count(1_904_212_088_591_018_521u64.into())], 10);
}

#[test]
fn a_long_rule_that_is_met_ties_nothing_together() {
    for count in [60, 200] {
        let without = finished(solver_within(&features(count, false).build(), 100).count());
        assert_quick(&features(count, true), &[Count(without - 1u8)], 200);
    }
}

#[test]
fn a_listing_that_outlasts_its_sprint_gives_each_solution_once() {
    let mut solver = queens(11).build().solver();
    let mut solutions = std::collections::HashSet::new();
    while let Step::Solution(solution) = solver.step().unwrap() {
        assert!(solutions.insert(solution.options().to_vec()));
    }
    assert_eq!(solutions.len(), 2680);
    assert!(solver.stats().updates > 1_000_000);
}

#[test]
fn restarts_serve_every_question() {
    for n in [100, 160] {
        assert_quick(&queens(n), &[Solvable(true), Cheapest(Some(n as u64)), Forced(Some(0))], 200);
    }
}

#[cfg(feature = "parallel")]
#[test]
fn restarts_serve_threads() {
    for draft in [queens(300), queens(300).shuffled()] {
        let mut solver = solver_within(&draft.build(), 20);
        solver.set_threads(2);
        let found = std::sync::Mutex::new(0);
        let stop = |solution: &dlx::Solution| {
            *found.lock().unwrap() = solution.options().len();
            std::ops::ControlFlow::Break(())
        };
        assert_eq!(solver.visit(stop).unwrap().finished(), None);
        assert_eq!(found.into_inner().unwrap(), 300);
    }
}

#[test]
fn a_matching_leads_straight_to_a_cover() {
    for (rows, columns) in [(100, 100), (31, 200)] {
        let answers = [
            Solvable(true),
            Cheapest(Some(rows * columns / 2)),
            Forced(Some(0)),
            Impossible(Some(0)),
        ];
        assert_quick(&board(rows as usize, columns as usize, &ROOK), &answers, 100);
    }
}

#[test]
fn long_columns_take_linear_work() {
    for options in [7_000, 70_000] {
        let millions = options / 350;
        for times in [1, 2, options as u32 / 2] {
            assert_quick(
                &choose(options, times),
                &[Forced(Some(0)), Impossible(Some(0))],
                millions,
            );
        }
        let answers = [Count(options.into()), Forced(Some(0))];
        assert_quick(&agree(options as usize), &answers, 2 * millions);
    }
    let binomial = (1..=500u32).fold(BigUint::from(1u8), |product, k| product * (500 + k) / k);
    assert_quick(&choose(1000, 500), &[Count(binomial)], 1);
}

#[test]
fn few_items_with_very_many_options_are_a_small_programme() {
    assert_quick(&partitions(13, 2..=2), &[Count(4095u32.into())], 200);
    assert_quick(&partitions(13, 12..=12), &[Count(78u32.into())], 300);
    assert_quick(&partitions(12, 1..=12), &[Count(4_213_597u32.into())], 60);
}

#[test]
fn mirror_images_are_searched_once() {
    let mut draft = queens(13);
    let mut symmetric = solver_within(&draft.build(), 100);
    assert_eq!(finished(symmetric.count()), 73_712u32.into());
    // An item of its own on one square changes no solution, and breaks every symmetry.
    draft.options[1].0.push("mark".to_owned());
    let mut lopsided = solver_within(&draft.build(), 100);
    assert_eq!(finished(lopsided.count()), 73_712u32.into());
    assert!(3 * symmetric.stats().nodes < lopsided.stats().nodes);
}

#[test]
fn a_sweep_carries_a_count_of_pieces_along() {
    let mut solver = solver_within(&sparse_dominoes(8, 10).build(), 200);
    assert_eq!(finished(solver.count()), 5_028_332_871_572u64.into());
    assert!(solver.stats().updates < 200_000_000);
}

/// The links know nothing of dilemmas, so they show what the search would be without.
#[test]
fn dilemmas_shrink_a_search_of_long_chains_and_lose_no_solution() {
    let search = |cells: &str| {
        [Kernel::Links, Kernel::Auto].map(|kernel| {
            let mut solver = sudoku(cells).build().solver();
            solver.set_kernel(kernel);
            (finished(solver.count()), solver.stats().nodes)
        })
    };
    let grid = "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1";
    let [(_, without), (count, with)] = search(grid);
    assert!(count == 1u8.into() && 10 * with < 9 * without, "{with} and {without} nodes");
    for (place, _) in grid.match_indices(|it| it != '.').take(4) {
        let [links, bits] = search(&format!("{}.{}", &grid[..place], &grid[place + 1..]));
        assert!(links.0 == bits.0 && links.0 > count);
    }
}
