//! Answers go to standard output, all else to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

/// Standard output: buffered, except on a terminal. `main` flushes it, and reports a failure.
pub struct Output {
    writer: BufWriter<Stdout>,
    terminal: bool,
}

impl Output {
    pub fn new() -> Self {
        let terminal = io::stdout().is_terminal();
        let capacity = if terminal { 0 } else { 64 << 10 };
        Self { writer: BufWriter::with_capacity(capacity, io::stdout()), terminal }
    }

    pub fn is_terminal(&self) -> bool {
        self.terminal
    }

    /// Writes one line of JSON Lines.
    pub fn json(&mut self, value: &impl serde::Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut *self, value)?;
        self.write_all(b"\n")
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// One line on standard error, as it is. Unlike `eprintln!`, it survives a closed stream.
pub fn diagnostic(line: impl Display) {
    try_diagnostic(line).ok();
}

/// The same, for a line that must not be lost.
pub fn try_diagnostic(line: impl Display) -> io::Result<()> {
    io::stderr().write_all(format!("{line}\n").as_bytes())
}

/// `dlx: MESSAGE`
pub fn note(message: impl Display) {
    diagnostic(format_args!("dlx: {message}"));
}

/// `dlx: warning: MESSAGE`
pub fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

/// `dlx: error: MESSAGE`, for a command that reports a bad case and goes on.
pub fn error(message: impl Display) {
    note(format_args!("error: {message}"));
}

/// Shows the engine's log from now on, as `dlx: log: MESSAGE`.
pub fn show_log() {
    struct Logger;
    impl log::Log for Logger {
        fn enabled(&self, _: &log::Metadata<'_>) -> bool {
            true
        }

        fn log(&self, record: &log::Record<'_>) {
            note(format_args!("log: {}", record.args()));
        }

        fn flush(&self) {}
    }
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(log::LevelFilter::Debug);
    }
}
