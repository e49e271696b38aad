//! The commands and flags that the page takes. They mean what they do on the command line.

use clap::{Parser, Subcommand};
use dlx_puzzles::flags::{ReaderFlags, WhatIfFlags};
use dlx_puzzles::text::Encoding;
use std::num::NonZero;

#[derive(Parser)]
#[command(name = "dlx", no_binary_name = true)]
pub struct Flags {
    #[command(subcommand)]
    pub question: Question,
    /// The encoding of input that has no byte-order mark, such as windows-1252
    #[arg(long, global = true, value_name = "LABEL", default_value = "utf-8")]
    pub encoding: Encoding,
}

/// What every question about a cover problem takes.
#[derive(clap::Args)]
pub struct CoverFlags {
    /// Print JSON Lines
    #[arg(long)]
    pub json: bool,
    /// The seed of any random choices
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub reader: ReaderFlags,
    #[command(flatten)]
    pub what_if: WhatIfFlags,
}

#[derive(Subcommand)]
pub enum Question {
    /// Print a solution, or all of them
    Solve {
        /// Print every solution
        #[arg(long, conflicts_with = "limit")]
        all: bool,
        /// Print up to this many solutions
        #[arg(long, value_name = "N", default_value = "1")]
        limit: NonZero<u64>,
        #[command(flatten)]
        cover: CoverFlags,
    },
    /// Count the solutions, exactly
    Count {
        /// Print for each option how many solutions hold it
        #[arg(long, conflicts_with = "by_cost")]
        by_option: bool,
        /// Print for each total cost how many solutions have it
        #[arg(long)]
        by_cost: bool,
        #[command(flatten)]
        cover: CoverFlags,
    },
    /// Find the cheapest solution, or the dearest
    Best {
        /// Print the K best solutions, the best first
        #[arg(long, value_name = "K", default_value = "1")]
        top: NonZero<usize>,
        /// Print every solution of the best cost
        #[arg(long, conflicts_with = "top")]
        all: bool,
        /// Find the dearest solutions instead of the cheapest
        #[arg(long, visible_alias = "maximize")]
        maximise: bool,
        #[command(flatten)]
        cover: CoverFlags,
    },
    /// Print the options that are in every solution
    Deduce {
        /// Print instead the options that are in no solution
        #[arg(long)]
        impossible: bool,
        #[command(flatten)]
        cover: CoverFlags,
    },
    /// Explain why there is no solution
    Why(CoverFlags),
    /// Draw solutions at random
    Sample {
        /// How many to draw
        #[arg(short = 'n', long, value_name = "N", default_value = "1")]
        count: NonZero<u64>,
        #[command(flatten)]
        cover: CoverFlags,
    },
    /// Estimate the solutions, nodes and time of a count
    Estimate(CoverFlags),
    /// Solve the judge problem Egyptian Squares
    Egyptian,
    /// Solve the judge problem Find the Pairs
    Pairs,
}
