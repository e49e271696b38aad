//! A checkpoint as it is stored. These types, and those of each version, are the format: change
//! none of them, and add a version with variants of its own, so that even a format of serde's that
//! has no field names reads the old ones.

use super::{Saved, version_1, version_2};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 2;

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
}

impl From<super::Checkpoint> for Checkpoint {
    fn from(checkpoint: super::Checkpoint) -> Self {
        let job = match &checkpoint.saved {
            Saved::Count(backlog) => Job::Count2(version_2::store(backlog)),
            Saved::Best { top, backlog } => {
                Job::Best2 { top: *top as u64, search: version_2::store(backlog) }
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
        let saved = match stored.job {
            Job::Count(backlog) => {
                Saved::Count(version_2::read(version_1::migrate_count(backlog))?)
            }
            Job::Best { top, found, pending } => {
                best(top, version_2::read(version_1::migrate_best(found, pending)?)?)
            }
            Job::Count2(search) => Saved::Count(version_2::read(search)?),
            Job::Best2 { top, search } => best(top, version_2::read(search)?),
        };
        Ok(Self { fingerprint, saved })
    }
}
