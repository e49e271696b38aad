//! Opening FILE or standard input, so that a stop is seen even while reading.

use super::stop::{POLL, Stop};
use dlx_puzzles::cover::TableSource;
use dlx_puzzles::text::{Encoding, InputError, Interrupted, Lines};
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Short, since a program that feeds a pipe may be waiting for an answer.
const FIRST_WAIT: Duration = Duration::from_millis(1);

/// The lines of `file`; none or `-` is standard input.
pub fn open(
    file: Option<&Path>,
    encoding: Encoding,
    deadline: Option<Instant>,
) -> Result<Lines, InputError> {
    let path = file.filter(|path| *path != Path::new("-"));
    let name = path.map_or("standard input".into(), Path::to_string_lossy);
    let source = source(path, deadline)
        .map_err(|error| InputError::new(&*name, format_args!("cannot open it: {error}")))?;
    Ok(Lines::new(&*name, Stoppable { source, deadline }).encoded(encoding))
}

/// A table that a rules file names.
pub fn open_table(
    path: &Path,
    encoding: Encoding,
    deadline: Option<Instant>,
) -> io::Result<TableSource> {
    let source = Stoppable { source: source(Some(path), deadline)?, deadline };
    Ok(TableSource::File(Lines::new(path.to_string_lossy(), source).encoded(encoding).into()))
}

fn source(path: Option<&Path>, deadline: Option<Instant>) -> io::Result<Box<dyn Read + Send>> {
    Ok(match path.map(Path::to_owned) {
        Some(path) if path.metadata()?.is_file() => Box::new(File::open(path)?),
        Some(path) => Box::new(Relay::start(|| File::open(path), deadline)?),
        None => Box::new(Relay::start(|| Ok(io::stdin()), deadline)?),
    })
}

fn give_up_if_stopped(deadline: Option<Instant>) -> io::Result<()> {
    Stop::due(deadline).map_or(Ok(()), |_| Err(io::Error::other(Interrupted)))
}

struct Stoppable {
    source: Box<dyn Read + Send>,
    deadline: Option<Instant>,
}

impl Read for Stoppable {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        // Looked at afterwards, because Ctrl-C also ends the program that feeds a pipe, and the
        // end of input that follows is not the end of the data.
        give_up_if_stopped(self.deadline).map(|()| count)
    }
}

/// A pipe or a terminal can block for ever, so a thread of its own waits on it.
struct Relay {
    chunks: Receiver<io::Result<Vec<u8>>>,
    current: Cursor<Vec<u8>>,
    /// How long a read waits before it reports a pause.
    wait: Duration,
    deadline: Option<Instant>,
}

impl Relay {
    fn start<R: Read>(
        open: impl FnOnce() -> io::Result<R> + Send + 'static,
        deadline: Option<Instant>,
    ) -> io::Result<Self> {
        let (sender, chunks) = mpsc::sync_channel(2);
        std::thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; 64 << 10];
            let relayed = open().and_then(|mut source| {
                loop {
                    let count = source.read(&mut buffer)?;
                    if count == 0 || sender.send(Ok(buffer[..count].to_vec())).is_err() {
                        return Ok(());
                    }
                }
            });
            // If nobody listens any more, nobody needs the error.
            relayed.or_else(|error| sender.send(Err(io::Error::other(error)))).ok();
        })?;
        Ok(Self { chunks, current: Cursor::default(), wait: FIRST_WAIT, deadline })
    }
}

impl Read for Relay {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.current.position() == self.current.get_ref().len() as u64 {
            match self.chunks.recv_timeout(self.wait) {
                Ok(chunk) => (self.current, self.wait) = (Cursor::new(chunk?), FIRST_WAIT),
                Err(RecvTimeoutError::Timeout) => {
                    give_up_if_stopped(self.deadline)?;
                    self.wait = POLL.min(2 * self.wait);
                    return Err(io::ErrorKind::WouldBlock.into());
                }
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            }
        }
        self.current.read(buffer)
    }
}
