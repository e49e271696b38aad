//! A Python file as a source of bytes for the library's readers.

use crate::refused;
use crate::watch::lock;
use dlx_puzzles::text::Encoding;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use std::io::{self, Cursor, Read};
use std::sync::{Arc, Mutex};

/// Each chunk waits for the GIL, so they are large.
const CHUNK: usize = 1 << 20;

pub struct Source {
    /// Takes a size, and returns about so many bytes, or none at the end.
    next_chunk: Py<PyAny>,
    chunk: Cursor<Vec<u8>>,
    raised: Arc<Mutex<Option<PyErr>>>,
}

/// The encoding with this label, or else the default.
pub fn encoding(label: Option<&str>) -> PyResult<Encoding> {
    let parse = |label: &str| label.parse().map_err(|why| refused(format!("{why}, not {label:?}")));
    label.map_or(Ok(Encoding::default()), parse)
}

/// Runs `reader` without the GIL. Its error becomes a `ValueError`, unless Python raised one first.
pub fn read<T: Send, E: ToString + Send>(
    py: Python<'_>,
    next_chunk: Py<PyAny>,
    reader: impl FnOnce(Source) -> Result<T, E> + Send,
) -> PyResult<T> {
    let raised = Arc::default();
    let source = Source { next_chunk, chunk: Cursor::default(), raised: Arc::clone(&raised) };
    let result = py.detach(|| reader(source));
    let raised = lock(&raised).take();
    raised.map_or(result.map_err(refused), Err)
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.chunk.position() == self.chunk.get_ref().len() as u64 {
            let chunk = Python::attach(|py| {
                py.check_signals()?;
                Ok(self.next_chunk.call1(py, (CHUNK,))?.extract::<PyBackedBytes>(py)?.to_vec())
            });
            self.chunk = Cursor::new(chunk.map_err(|error: PyErr| {
                lock(&self.raised).get_or_insert(error);
                io::Error::other("Python raised an exception")
            })?);
        }
        self.chunk.read(buffer)
    }
}
