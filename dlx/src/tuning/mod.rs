//! The thresholds that tests change, and a switch and counters for each technique.

#[cfg(feature = "switches")]
mod switches;
mod technique;
mod thresholds;

pub use technique::Usage;
pub(crate) use technique::{Counters, MOST_METHODS, MethodUsages, Technique};
pub(crate) use thresholds::Tuning;

impl Tuning {
    /// The tuning of a new solver.
    pub fn initial() -> Self {
        #[cfg(feature = "switches")]
        return switches::from_environment();
        #[cfg(not(feature = "switches"))]
        Self::DEFAULT
    }

    #[inline(always)]
    pub fn allows(&self, technique: Technique) -> bool {
        self.switched_off >> technique as u32 & 1 == 0
    }

    #[cfg(any(test, feature = "switches"))]
    pub fn without(self, technique: Technique) -> Self {
        Self { switched_off: self.switched_off | 1 << technique as u32, ..self }
    }
}
