//! A Python file as a source of bytes for the library's readers.

use crate::deadline::{Chore, Deadline};
use crate::exit::Calling;
use crate::refused;
use crate::spelling::unreadable;
use dlx_puzzles::text::{Encoding, InputError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use std::io::{self, Cursor, Read};
use std::sync::mpsc::{self, Receiver, TrySendError};
use std::thread;
use std::time::Duration;

/// Each chunk waits for the GIL, so they are large.
const CHUNK: usize = 1 << 20;
/// How long to wait before offering a chunk to a busy reader again.
const PAUSE: Duration = Duration::from_millis(1);

/// The chunks that the caller's thread reads from the file.
pub struct Source {
    chunk: Cursor<Vec<u8>>,
    later: Receiver<Vec<u8>>,
}

/// The encoding with this label, or else the default.
pub fn encoding(label: Option<&str>) -> PyResult<Encoding> {
    let parse = |label: &str| label.parse().map_err(|why| refused(format!("{why}, not {label:?}")));
    label.map_or(Ok(Encoding::default()), parse)
}

/// Runs `reader` without the GIL. Its error becomes a `ValueError`. `next_chunk` takes a size, and
/// returns about so many bytes, or none at the end.
pub fn read<T: Send + 'static>(
    next_chunk: &Bound<'_, PyAny>,
    deadline: Deadline,
    reader: impl FnOnce(Source) -> Result<T, InputError> + Send + 'static,
) -> PyResult<T> {
    let py = next_chunk.py();
    let next = || -> PyResult<Vec<u8>> {
        let _calling = Calling::begin(py)?;
        deadline.check(py)?;
        Ok(next_chunk.call1((CHUNK,))?.extract::<PyBackedBytes>()?.to_vec())
    };
    let first = next()?;
    let mut chunk = if first.is_empty() { Vec::new() } else { next()? };
    let (sender, later) = mpsc::sync_channel(1);
    let source = Source { chunk: Cursor::new(first), later };
    if chunk.is_empty() {
        drop(sender);
        return py.detach(|| reader(source)).map_err(unreadable);
    }
    let reading = Chore::start(|| reader(source))?;
    while !chunk.is_empty() {
        chunk = match sender.try_send(chunk) {
            Ok(()) => next()?,
            Err(TrySendError::Full(unsent)) => {
                py.detach(|| thread::sleep(PAUSE));
                deadline.check(py)?;
                unsent
            }
            // The reader has found a fault.
            Err(TrySendError::Disconnected(_)) => break,
        };
    }
    drop(sender);
    reading.wait(py, deadline)?.map_err(unreadable)
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.chunk.position() == self.chunk.get_ref().len() as u64 {
            self.chunk = Cursor::new(self.later.recv().unwrap_or_default());
        }
        self.chunk.read(buffer)
    }
}
