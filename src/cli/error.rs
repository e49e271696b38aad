//! How a command ends, and the exit status of each ending.

use super::output;
use super::stop::Stop;
use dlx_puzzles::flags::with_flags;
use dlx_puzzles::text::InputError;
use std::io;

/// The ending of a command that ran to its end. Of several cases' endings, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Answered = 0,
    /// A solution was asked for and none exists, or an answer was rejected.
    NoSolution = 1,
    /// Some input was bad, and has been reported.
    BadInput = 2,
}

/// The ending of a command that could not go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", with_flags(.0))]
    Input(InputError),
    /// `?` on an I/O error means standard output. Other files go through [`Error::message`].
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error("{0}")]
    Other(String),
}

impl Error {
    /// Bad usage, or any other failure with status 2.
    pub fn message(text: impl std::fmt::Display) -> Self {
        Self::Other(text.to_string())
    }

    /// A shard without its record is lost work, so not even a closed pipe ends it quietly.
    pub fn lost_record(error: io::Error) -> Self {
        Self::message(format_args!("cannot write the shard's record: {error}"))
    }

    /// Tells the user, and gives the exit status.
    pub fn report(&self) -> u8 {
        match self {
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => 0,
            Self::Stopped(stop) => {
                output::note(stop);
                stop.exit_status()
            }
            _ => {
                output::error(self);
                Status::BadInput as u8
            }
        }
    }
}

impl From<InputError> for Error {
    fn from(error: InputError) -> Self {
        if error.is_interrupted() { Self::Stopped(Stop::cause()) } else { Self::Input(error) }
    }
}

impl From<dlx::SearchError> for Error {
    fn from(error: dlx::SearchError) -> Self {
        Self::message(error)
    }
}
