//! The page's jobs, done by the public library. Each runs in a worker of its own, and posts an
//! [`Update`] whenever it has something to show. So Stop can end the worker, and lose nothing.

mod fault;
mod files;
mod folder;
mod judge;
mod plan;
mod search;
mod sudoku;
mod tiling;
mod update;

use fault::Fault;
use folder::Folder;
use serde::Deserialize;
use update::Update;
use wasm_bindgen::prelude::wasm_bindgen;

/// What the page asks for. page/protocol.ts has the same types.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Job {
    Plan(plan::Request),
    /// The workbook of the plan that has the options at these positions.
    Workbook {
        request: plan::Request,
        options: Vec<usize>,
    },
    Tiling(tiling::Request),
    Sudoku {
        text: String,
    },
    NewSudoku {
        seed: u64,
    },
    /// A command and its flags, as they are typed after `dlx`.
    Files {
        command: String,
    },
}

/// Does a job, which is given in JSON. The result is a file to download, if the job makes one.
#[wasm_bindgen]
pub fn run(job: &str, folder: &Folder) -> Option<Vec<u8>> {
    std::panic::set_hook(Box::new(|panic| {
        Update::Fault { text: format!("this is a fault in dlx; please report it: {panic}") }.post();
    }));
    dispatch(job, folder).unwrap_or_else(|Fault(text)| {
        Update::Fault { text }.post();
        None
    })
}

fn dispatch(job: &str, folder: &Folder) -> Result<Option<Vec<u8>>, Fault> {
    match serde_json::from_str(job)? {
        Job::Plan(request) => plan::find(&request, folder)?,
        Job::Workbook { request, options } => {
            return plan::workbook(&request, folder, &options).map(Some);
        }
        Job::Tiling(request) => tiling::find(request)?,
        Job::Sudoku { text } => sudoku::solve(text)?,
        Job::NewSudoku { seed } => sudoku::generate(seed)?,
        Job::Files { command } => files::answer(&command, folder)?,
    }
    Ok(None)
}
