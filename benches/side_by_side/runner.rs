//! How each program is started on an instance, and where its answer is.

use crate::answer::Answer;
use crate::instance::{Instance, Job, naming};
use crate::process::{self, Run, Usage};
use std::convert::Infallible;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::str::FromStr;
use std::time::Duration;

/// `PROGRAM` or `PROGRAM@A,B` on the command line.
#[derive(Clone)]
pub struct Peer {
    program: PathBuf,
    filter: Vec<String>,
}

impl FromStr for Peer {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let split = text.rsplit_once('@').filter(|_| !Path::new(text).exists());
        let (program, filter) = match split {
            Some((program, parts)) => (program, parts.split(',').map(str::to_owned).collect()),
            None => (text, Vec::new()),
        };
        Ok(Self { program: program.into(), filter })
    }
}

impl Peer {
    /// `None` if the peer is not meant for this instance.
    pub fn runner(&self, instance: &Instance) -> Option<Runner> {
        instance.is_selected_by(&self.filter).then(|| Runner {
            name: self.program.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            program: self.program.clone(),
            kind: Kind::Peer,
            without: None,
        })
    }
}

pub struct Runner {
    pub name: String,
    program: PathBuf,
    kind: Kind,
    /// The technique that this `dlx` has switched off.
    without: Option<String>,
}

#[derive(Clone, Copy)]
enum Kind {
    Dlx { threads: usize },
    Peer,
}

pub enum Attempt {
    Answered(Answer, Usage),
    /// It failed, or answered another question; with the reason.
    Unable(String),
    OutOfTime,
}

impl Runner {
    pub fn dlx(program: &Path, threads: usize) -> Self {
        let name =
            if threads == 1 { "dlx".to_owned() } else { format!("dlx on {threads} threads") };
        Self { name, program: program.to_owned(), kind: Kind::Dlx { threads }, without: None }
    }

    /// Another build of `dlx`, on one thread.
    pub fn baseline(program: &Path) -> Self {
        Self { name: "baseline".to_owned(), ..Self::dlx(program, 1) }
    }

    pub fn without(program: &Path, technique: &str) -> Self {
        let name = format!("without {technique}");
        let without = Some(technique.to_owned());
        Self { name, without, ..Self::dlx(program, 1) }
    }

    /// A peer, or a weakened `dlx`, may well run out of time.
    pub fn must_answer(&self) -> bool {
        !self.is_peer() && self.without.is_none()
    }

    /// Only a peer may be unable to do an instance.
    pub fn is_peer(&self) -> bool {
        matches!(self.kind, Kind::Peer)
    }

    pub fn attempt(&self, instance: &Instance, limit: Duration) -> io::Result<Attempt> {
        let run = process::run(self.command(instance)?, limit).map_err(naming(&self.program))?;
        let Some(mut run) = run else { return Ok(Attempt::OutOfTime) };
        // From dlx, status 1 is the answer "no solution".
        let answered = run.status.success() || (!self.is_peer() && run.status.code() == Some(1));
        if !answered {
            let message = run.stderr.lines().next().unwrap_or_default();
            return Ok(Attempt::Unable(format!("{}: {message}", run.status)));
        }
        Ok(match self.answer(instance.job, &mut run) {
            Some(answer) => Attempt::Answered(answer, run.usage),
            None => Attempt::Unable("its output does not answer the question".to_owned()),
        })
    }

    fn command(&self, instance: &Instance) -> io::Result<Command> {
        let mut command = Command::new(&self.program);
        let Kind::Dlx { threads } = self.kind else {
            command.stdin(File::open(&instance.path).map_err(naming(&instance.path))?);
            return Ok(command);
        };
        let words: &[&str] = match instance.job {
            Job::Count => &["count"],
            Job::Best => &["best", "--json"],
            Job::Sudoku => &["sudoku"],
            Job::Pairs => &["pairs"],
            Job::Egyptian => &["egyptian"],
        };
        command.args(words).arg("--threads").arg(threads.to_string()).arg(&instance.path);
        command
            .envs(self.without.iter().map(|technique| ("DLX_TUNING", format!("{technique}=off"))));
        command.stdin(Stdio::null());
        Ok(command)
    }

    fn answer(&self, job: Job, run: &mut Run) -> Option<Answer> {
        match (job, self.kind) {
            (Job::Count, Kind::Dlx { .. }) => Answer::count(&mut run.stdout),
            (Job::Count, Kind::Peer) => Answer::reported_count(&run.stderr),
            (Job::Best, Kind::Dlx { .. }) => Answer::cost(&mut run.stdout),
            (Job::Best, Kind::Peer) => Answer::reported_cost(&run.stderr),
            (Job::Sudoku, _) => Answer::sudoku(&mut run.stdout),
            (Job::Pairs | Job::Egyptian, _) => Answer::text(&mut run.stdout),
        }
    }
}
