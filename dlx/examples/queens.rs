//! Queens that do not attack each other: secondary items.
//!
//! Every row and every column holds exactly one queen, so they are primary items. A diagonal holds
//! at most one, so it is a secondary item.
//!
//! `cargo run --release --example queens -- 10`

use dlx::{BuildError, Builder, Problem, Solution};

/// A row and a column. Each option carries the square that it puts a queen on.
type Square = (usize, usize);

fn queens(n: usize) -> Result<Problem<Square>, BuildError> {
    let mut builder = Builder::new();
    for row in 0..n {
        for column in 0..n {
            // Asking for a name again gives the same item.
            let lines = [
                builder.primary(format!("row {row}")),
                builder.primary(format!("column {column}")),
                builder.secondary(format!("rising {}", row + column)),
                builder.secondary(format!("falling {}", row + n - column)),
            ];
            builder.option_for((row, column)).items(lines).add()?;
        }
    }
    builder.build()
}

/// The values come in the order in which their options were added, so row by row.
fn draw(solution: &Solution<Square>, n: usize) -> String {
    let row = |&(_, column): &Square| ". ".repeat(column) + "Q" + &" .".repeat(n - 1 - column);
    solution.values().map(row).collect::<Vec<_>>().join("\n")
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let n = std::env::args().nth(1).map_or(Ok(8), |n| n.parse())?;
    let problem = queens(n)?;
    if let Some(solution) = problem.solutions().next() {
        println!("{}", draw(&solution, n));
    }
    println!("{} solutions", problem.count());
    Ok(())
}

#[test]
fn the_counts_are_the_known_ones() {
    for (n, count) in (1..).zip([1u32, 0, 0, 2, 10, 4, 40, 92, 352]) {
        assert_eq!(queens(n).unwrap().count(), count.into());
    }
}

#[test]
fn four_queens_stand_in_two_ways() {
    let mut boards: Vec<_> = queens(4).unwrap().solutions().map(|s| draw(&s, 4)).collect();
    boards.sort();
    assert_eq!(
        boards,
        [". . Q .\nQ . . .\n. . . Q\n. Q . .", ". Q . .\n. . . Q\nQ . . .\n. . Q ."]
    );
}
