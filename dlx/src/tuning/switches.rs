//! For benchmarks only: `DLX_TUNING=memo=off,slice=1000` switches techniques off and sets thresholds.

use super::technique::Technique;
use super::thresholds::Tuning;
use std::sync::LazyLock;

/// # Panics
/// If the variable is malformed, since a benchmark must not measure something else in silence.
pub(super) fn from_environment() -> Tuning {
    static TUNING: LazyLock<Tuning> = LazyLock::new(|| {
        let settings = std::env::var("DLX_TUNING").unwrap_or_default();
        settings.split(',').filter(|it| !it.is_empty()).fold(Tuning::DEFAULT, |tuning, setting| {
            apply(tuning, setting).unwrap_or_else(|| panic!("DLX_TUNING: what is `{setting}`?"))
        })
    });
    *TUNING
}

fn apply(tuning: Tuning, setting: &str) -> Option<Tuning> {
    match setting.split_once('=')? {
        (name, "off") => match Technique::ALL.iter().find(|it| it.name() == name) {
            Some(&technique) => Some(tuning.without(technique)),
            None => {
                let methods_off = [tuning.methods_off, &[&*name.to_owned().leak()]].concat().leak();
                Some(Tuning { methods_off, ..tuning })
            }
        },
        ("favourite", name) => Some(Tuning { favourite: Some(name.to_owned().leak()), ..tuning }),
        (name, value) => tuning.with(name, value),
    }
}
