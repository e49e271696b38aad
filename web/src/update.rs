//! What a job tells the page. page/protocol.ts has the same types.

use dlx_puzzles::answer::TextTable;
use dlx_puzzles::flags::with_flags;
use dlx_puzzles::text::InputError;
use serde::Serialize;
use std::io;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(json: &str);
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Update {
    /// What is known so far, in one line.
    Status {
        text: String,
    },
    /// The share of the search that is done, from 0 to 1.
    Progress {
        share: f64,
    },
    Warning {
        text: String,
    },
    /// The job has failed, and ends.
    Fault {
        text: String,
    },
    /// Text as the command line prints it. It follows the earlier text, or `replaces` it.
    Output {
        text: String,
        replaces: bool,
    },
    /// The best plan so far. `table` may lack some rows, which `rows_left_out` counts.
    Plan {
        /// Its status. In an update of its own, Stop could part that from its plan.
        text: String,
        table: TextTable,
        rows_left_out: usize,
        broken: Vec<String>,
        changes: Vec<String>,
        options: Vec<usize>,
    },
    /// One more picture, with words for those who cannot see it. The next one replaces a preview.
    Picture {
        caption: &'static str,
        svg: String,
        words: String,
        is_preview: bool,
    },
    /// The digits of a plain 9×9 Sudoku, with 0 for a blank. Other puzzles have none.
    Givens {
        digits: Option<Vec<u8>>,
    },
    /// The text of a new Sudoku.
    Generated {
        text: String,
    },
}

impl Update {
    pub fn post(&self) {
        post_message(&serde_json::to_string(self).expect("an update is only plain values"));
    }
}

pub fn status(text: impl Into<String>) {
    Update::Status { text: text.into() }.post();
}

pub fn warn(warning: &InputError) {
    Update::Warning { text: with_flags(warning).to_string() }.post();
}

/// Standard output, for the library's writers. Each flush posts what has been written.
#[derive(Default)]
pub struct Output {
    buffer: Vec<u8>,
    posted: usize,
}

impl Output {
    /// A browser takes too long to lay out more text than this.
    const MOST_BYTES: usize = 2 << 20;
}

impl io::Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.posted + self.buffer.len() > Self::MOST_BYTES {
            self.flush()?;
            let most = Self::MOST_BYTES >> 20;
            return Err(io::Error::other(format!(
                "the answer is cut short after {most} MiB; the command line prints all of it"
            )));
        }
        self.buffer.extend(bytes);
        Ok(bytes.len())
    }

    /// The first text replaces that of any earlier [`Output`].
    fn flush(&mut self) -> io::Result<()> {
        let text = String::from_utf8_lossy(&self.buffer).into();
        Update::Output { text, replaces: self.posted == 0 }.post();
        self.posted += self.buffer.len();
        self.buffer.clear();
        Ok(())
    }
}
