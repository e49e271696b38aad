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
