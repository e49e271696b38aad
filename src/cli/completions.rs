//! `dlx completions`: a shell's completion script.

use super::Cli;
use super::error::{Error, Status};
use super::output::Output;
use clap::CommandFactory;
use std::io::Write;

/// Print the script that completes dlx's commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(dlx completions bash)")]
pub struct Args {
    /// The shell that will read the script
    shell: clap_complete::Shell,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "dlx", &mut script);
    out.write_all(&script)?;
    Ok(Status::Answered)
}
