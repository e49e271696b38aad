//! The `dlx` command.

fn main() -> std::process::ExitCode {
    dlx_puzzles::run_command_line()
}
