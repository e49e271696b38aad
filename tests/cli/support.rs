//! Running the binary, and stating what it must do.
//!
//! `dlx("count tests/data/x.dlx").run().code(0).stdout("2\n").stderr_has(&["line 3"]);`

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// A path under tests/data.
pub fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

/// The text of a file under tests/data.
pub fn read_data(name: &str) -> String {
    std::fs::read_to_string(data(name)).unwrap()
}

/// The binary with these space-separated arguments, to be run from the repository's root.
pub fn dlx(args: &str) -> Dlx {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dlx"));
    command.args(args.split_whitespace()).current_dir(env!("CARGO_MANIFEST_DIR"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    Dlx { command, stdin: Vec::new() }
}

pub struct Dlx {
    pub command: Command,
    stdin: Vec<u8>,
}

impl Dlx {
    pub fn arg(mut self, arg: impl AsRef<OsStr>) -> Self {
        self.command.arg(arg);
        self
    }

    pub fn stdin(mut self, bytes: impl AsRef<[u8]>) -> Self {
        self.stdin = bytes.as_ref().to_vec();
        self
    }

    /// Starts it with all three streams piped, and writes nothing.
    pub fn spawn(mut self) -> Child {
        self.command.spawn().unwrap()
    }

    pub fn run(mut self) -> Ran {
        let mut child = self.command.spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        std::thread::scope(|scope| {
            // A command may rightly end before it has read everything.
            scope.spawn(move || pipe.write_all(&self.stdin).ok());
            Ran::wait_for(child)
        })
    }
}

/// A finished run. Each method asserts, and shows the whole run if it fails.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn wait_for(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn code(self, expected: i32) -> Self {
        assert_eq!(self.code, Some(expected), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn stdout(self, expected: &str) -> Self {
        assert_eq!(self.stdout, expected, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn stderr_has(self, phrases: &[&str]) -> Self {
        for phrase in phrases {
            assert!(self.stderr.contains(phrase), "no {phrase:?} on standard error: {self:#?}");
        }
        self
    }

    /// Nothing on standard error.
    #[track_caller]
    pub fn quiet(self) -> Self {
        assert_eq!(self.stderr, "", "{self:#?}");
        self
    }
}

/// The problem of `n` queens in Knuth's format. With `priced`, squares have uneven costs.
pub fn queens(n: usize, priced: bool) -> String {
    queens_in_pieces(n, priced).collect()
}

/// The same text, for a test that must not hold all of it.
pub fn queens_in_pieces(n: usize, priced: bool) -> impl Iterator<Item = String> {
    let lines = (0..n).map(|i| format!("r{i} c{i} "));
    let diagonals = (0..2 * n - 1).map(|i| format!(" a{i} b{i}"));
    let squares = (0..n * n).map(move |square| {
        let (r, c) = (square / n, square % n);
        let cost = if priced { format!(" |{}", square * square % 1009) } else { String::new() };
        format!("\nr{r} c{c} a{} b{}{cost}", r + c, r + n - 1 - c)
    });
    lines.chain(["|".to_owned()]).chain(diagonals).chain(squares)
}

/// Writes `text` after more blank lines than a pipe holds, so that on return the child has begun
/// to read, and catches signals. Dropping the result closes its input.
#[cfg(unix)]
pub fn feed_past_start(child: &mut Child, text: &str) -> std::process::ChildStdin {
    let mut pipe = child.stdin.take().unwrap();
    pipe.write_all((format!("{:1023}\n", "").repeat(2048) + text).as_bytes()).unwrap();
    pipe
}

/// Sends a signal, such as `TERM`.
#[cfg(unix)]
pub fn send(signal: &str, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// Undoes an inherited "ignore", as under `nohup`: a handled signal is the default in a child.
#[cfg(unix)]
pub fn heed_signals() {
    use signal_hook::consts::{SIGHUP, SIGINT};
    for signal in [SIGHUP, SIGINT] {
        let always = std::sync::Arc::new(true.into());
        signal_hook::flag::register_conditional_default(signal, always).unwrap();
    }
}
