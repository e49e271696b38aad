//! A checkpoint as it is stored.
//!
//! These types and those of each version are the file format, so the names that serde sees and the
//! order of fields and variants must never change. Give a new version variants of its own, at the
//! end. Then even a serde format without field names can read the old ones.

use super::state::{Saved, SavedState};
use super::version_3::Notes;
use super::{version_1, version_2};
use crate::snapshot::Lineage;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 3;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Checkpoint")]
pub(super) struct StoredCheckpoint {
    version: u32,
    /// 32 hexadecimal digits.
    fingerprint: String,
    job: StoredJob,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Job", rename_all = "lowercase")]
enum StoredJob {
    Count(version_1::BacklogV1),
    Best { top: u64, found: Vec<Vec<u32>>, pending: Vec<version_1::SubproblemV1> },
    Count2(version_2::SearchV2<String>),
    Best2 { top: u64, search: version_2::SearchV2<Vec<Vec<u32>>> },
    Count3 { search: version_2::SearchV2<String>, notes: Notes },
    Best3 { top: u64, search: version_2::SearchV2<Vec<Vec<u32>>>, notes: Notes },
}

impl StoredCheckpoint {
    /// Stores a state in the latest version.
    pub fn new(fingerprint: u128, state: &SavedState) -> Self {
        let SavedState { saved, lineage, setting } = state;
        let notes = Notes::store(setting.as_ref(), lineage);
        let job = match saved {
            Saved::Count(backlog) => StoredJob::Count3 { search: version_2::store(backlog), notes },
            Saved::Best { top, backlog } => {
                StoredJob::Best3 { top: *top as u64, search: version_2::store(backlog), notes }
            }
        };
        Self { version: VERSION, fingerprint: format!("{fingerprint:032x}"), job }
    }

    /// The problem's fingerprint and the state, from any version so far.
    pub fn read(self) -> Result<(u128, SavedState), String> {
        if !(1..=VERSION).contains(&self.version) {
            return Err(format!("checkpoint version {} needs a later release", self.version));
        }
        let fingerprint = u128::from_str_radix(&self.fingerprint, 16)
            .map_err(|_| format!("`{}` is not a fingerprint", self.fingerprint))?;
        let best =
            |top: u64, backlog| Saved::Best { top: top.try_into().unwrap_or(usize::MAX), backlog };
        let (saved, notes) = match self.job {
            StoredJob::Count(backlog) => {
                (Saved::Count(version_2::read(version_1::migrate_count(backlog))?), None)
            }
            StoredJob::Best { top, found, pending } => {
                (best(top, version_2::read(version_1::migrate_best(found, pending)?)?), None)
            }
            StoredJob::Count2(search) => (Saved::Count(version_2::read(search)?), None),
            StoredJob::Best2 { top, search } => (best(top, version_2::read(search)?), None),
            StoredJob::Count3 { search, notes } => {
                (Saved::Count(version_2::read(search)?), Some(notes))
            }
            StoredJob::Best3 { top, search, notes } => {
                (best(top, version_2::read(search)?), Some(notes))
            }
        };
        let (setting, lineage) = notes.map_or(Ok((None, Lineage::UNKNOWN)), Notes::read)?;
        Ok((fingerprint, SavedState { saved, lineage, setting }))
    }
}
