//! The threads of a solver. They start when a run first has work for them.

#[derive(Default)]
pub(crate) struct Threads {
    /// The threads beyond the caller's.
    helpers: usize,
    #[cfg(feature = "parallel")]
    pool: std::sync::OnceLock<Option<rayon::ThreadPool>>,
}

impl Threads {
    pub fn count(&self) -> usize {
        self.helpers + 1
    }

    #[cfg(feature = "parallel")]
    pub fn set_count(&mut self, threads: usize) {
        let helpers = threads.clamp(1, 1024) - 1;
        if helpers != self.helpers {
            *self = Self { helpers, ..Self::default() };
        }
    }

    /// A pool of so many threads, or of as many as it had at first. If the system has none to give,
    /// the run goes on alone.
    #[cfg(feature = "parallel")]
    pub fn pool(&self, count: usize) -> Option<&rayon::ThreadPool> {
        self.pool
            .get_or_init(|| rayon::ThreadPoolBuilder::new().num_threads(count).build().ok())
            .as_ref()
    }
}

/// Tells the other threads that one has ended, even if it ends in a panic.
#[cfg(feature = "parallel")]
pub(super) struct OnDrop<F: FnMut()>(pub F);

#[cfg(feature = "parallel")]
impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}
