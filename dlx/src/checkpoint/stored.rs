//! A checkpoint as it is stored. These types, and those of each version, are the format: change
//! none of them, and add a version with variants of its own, so that even a format of serde's that
//! has no field names reads the old ones.

use super::version_3::Notes;
use super::{Saved, State, version_1, version_2};
use crate::snapshot::Lineage;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 3;

#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint {
    version: u32,
    /// 32 hexadecimal digits.
    fingerprint: String,
    job: Job,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Job {
    Count(version_1::Backlog),
    Best { top: u64, found: Vec<Vec<u32>>, pending: Vec<version_1::Subproblem> },
    Count2(version_2::Search<String>),
    Best2 { top: u64, search: version_2::Search<Vec<Vec<u32>>> },
    Count3 { search: version_2::Search<String>, notes: Notes },
    Best3 { top: u64, search: version_2::Search<Vec<Vec<u32>>>, notes: Notes },
}

impl From<super::Checkpoint> for Checkpoint {
    fn from(checkpoint: super::Checkpoint) -> Self {
        let State { saved, lineage, setting } = &checkpoint.state;
        let notes = Notes::store(setting.as_ref(), lineage);
        let job = match saved {
            Saved::Count(backlog) => Job::Count3 { search: version_2::store(backlog), notes },
            Saved::Best { top, backlog } => {
                Job::Best3 { top: *top as u64, search: version_2::store(backlog), notes }
            }
        };
        Self { version: VERSION, fingerprint: format!("{:032x}", checkpoint.fingerprint), job }
    }
}

impl TryFrom<Checkpoint> for super::Checkpoint {
    type Error = String;

    fn try_from(stored: Checkpoint) -> Result<Self, String> {
        if !(1..=VERSION).contains(&stored.version) {
            return Err(format!("checkpoint version {} needs a later release", stored.version));
        }
        let fingerprint = u128::from_str_radix(&stored.fingerprint, 16)
            .map_err(|_| format!("`{}` is not a fingerprint", stored.fingerprint))?;
        let best =
            |top: u64, backlog| Saved::Best { top: top.try_into().unwrap_or(usize::MAX), backlog };
        let (saved, notes) = match stored.job {
            Job::Count(backlog) => {
                (Saved::Count(version_2::read(version_1::migrate_count(backlog))?), None)
            }
            Job::Best { top, found, pending } => {
                (best(top, version_2::read(version_1::migrate_best(found, pending)?)?), None)
            }
            Job::Count2(search) => (Saved::Count(version_2::read(search)?), None),
            Job::Best2 { top, search } => (best(top, version_2::read(search)?), None),
            Job::Count3 { search, notes } => (Saved::Count(version_2::read(search)?), Some(notes)),
            Job::Best3 { top, search, notes } => (best(top, version_2::read(search)?), Some(notes)),
        };
        let (setting, lineage) = notes.map_or(Ok((None, Lineage::UNKNOWN)), Notes::read)?;
        Ok(Self { fingerprint, state: State { saved, lineage, setting } })
    }
}
