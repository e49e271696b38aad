//! The `dlx` command.

mod cli;
mod format;

fn main() -> std::process::ExitCode {
    cli::main()
}
