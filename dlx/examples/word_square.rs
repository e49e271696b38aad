//! A square whose rows and columns are eight different words: colours.
//!
//! Each row and each column is a primary item that one word fills. Two words cross on every cell,
//! and must agree on its letter. So a cell is a secondary item, and the letter is its colour.
//!
//! `cargo run --example word_square`

use dlx::{BuildError, Builder, Problem, Solution};

const SIZE: usize = 4;
const WORDS: &str = "area bake ball card cork dart dear game hope idea iron kiln \
                     knee lack lady lake limb lime mere mine oral rear rent snow";

#[derive(Clone, Copy)]
enum Direction {
    Across,
    Down,
}

/// Each option carries the word that it writes, and which way.
type Entry = (Direction, &'static str);

fn word_square(words: &'static str) -> Result<Problem<Entry>, BuildError> {
    let mut builder = Builder::new();
    for (direction, kind) in [(Direction::Across, "row"), (Direction::Down, "column")] {
        for line in 0..SIZE {
            let slot = builder.primary(format!("{kind} {line}"));
            for word in words.split_whitespace().filter(|word| word.len() == SIZE) {
                let mut letters = Vec::new();
                for (along, letter) in word.chars().enumerate() {
                    let cell = match direction {
                        Direction::Across => builder.secondary(format!("cell {line} {along}")),
                        Direction::Down => builder.secondary(format!("cell {along} {line}")),
                    };
                    letters.push((cell, builder.colour(letter.to_string())));
                }
                // With no colour, a secondary item is used at most once: no word repeats.
                let unrepeated = builder.secondary(word);
                let option = builder.option_for((direction, word));
                option.items([slot, unrepeated]).colours(letters).add()?;
            }
        }
    }
    builder.build()
}

fn rows(solution: &Solution<Entry>) -> Vec<&'static str> {
    let across = solution.values().filter(|(direction, _)| matches!(direction, Direction::Across));
    across.map(|&(_, word)| word).collect()
}

fn main() -> Result<(), BuildError> {
    for solution in word_square(WORDS)?.solutions() {
        println!("{}\n", rows(&solution).join("\n"));
    }
    Ok(())
}

#[test]
fn the_words_make_one_square_and_its_transpose() {
    let mut squares: Vec<_> = word_square(WORDS).unwrap().solutions().map(|s| rows(&s)).collect();
    squares.sort();
    assert_eq!(squares, [["lack", "iron", "mere", "bake"], ["limb", "area", "cork", "knee"]]);
}

#[test]
fn a_square_that_repeats_its_words_is_no_solution() {
    assert_eq!(word_square("card area rear dart").unwrap().count(), 0u32.into());
}
