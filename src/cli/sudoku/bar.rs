//! The progress bar of a collection, on a terminal only.

use crate::cli::progress::PATIENCE;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::io::{self, IsTerminal};
use std::thread;
use std::time::Duration;

const TICK: Duration = Duration::from_millis(200);

/// Shows how far a run has come, from its second second until it is dropped.
#[derive(Default)]
pub struct Bar(Option<ProgressBar>);

impl Bar {
    /// Without the input's size in `bytes`, it only counts.
    pub fn start(bytes: Option<u64>) -> Self {
        if !io::stderr().is_terminal() {
            return Self(None);
        }
        let template = match bytes {
            Some(_) => "[{bar:20}] {percent}% done, about {eta} left, {msg} puzzles",
            None => "{spinner} {msg} puzzles in {elapsed}",
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = ProgressBar::with_draw_target(bytes, ProgressDrawTarget::hidden())
            .with_style(style.progress_chars("=> "))
            .with_message("0");
        let if_still_running = bar.downgrade();
        let reveal = move || {
            thread::sleep(PATIENCE);
            if let Some(bar) = if_still_running.upgrade().filter(|bar| !bar.is_finished()) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(TICK);
            }
        };
        Self(thread::Builder::new().spawn(reveal).is_ok().then_some(bar))
    }

    #[inline]
    pub fn advance(&self, puzzles: u64, bytes: u64) {
        // After a thousand puzzles, redraw only for every hundredth, since redrawing is slow.
        if let Some(bar) = &self.0
            && (puzzles < 1000 || puzzles.is_multiple_of(100))
        {
            bar.set_message(puzzles.to_string());
            bar.set_position(bytes);
        }
    }

    /// Takes the bar away while `print` writes to the terminal.
    pub fn make_room<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.0 {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.iter().for_each(ProgressBar::finish_and_clear);
    }
}
