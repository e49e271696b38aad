//! Version 3, which adds to version 2 the search's assumptions and shard, and the method whose work
//! was saved.

use super::state::Setting;
use crate::problem::OptionId;
use crate::shard::Shard;
use crate::snapshot::Lineage;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Notes {
    setting: Option<StoredSetting>,
    method: Option<String>,
    effort: u64,
    reductions: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredSetting {
    taken: Vec<u32>,
    ruled_out: Vec<u32>,
    /// Its index and the number of shards.
    shard: Option<(u32, u32)>,
}

impl Notes {
    pub fn store(setting: Option<&Setting>, lineage: &Lineage) -> Self {
        let numbers = |options: &[OptionId]| options.iter().map(|option| option.0).collect();
        let setting = setting.map(|setting| StoredSetting {
            taken: numbers(&setting.taken),
            ruled_out: numbers(&setting.ruled_out),
            shard: setting.shard.map(|shard| (shard.index(), shard.of())),
        });
        let Lineage { method, effort, reductions } = lineage.clone();
        Self { setting, method, effort, reductions }
    }

    pub fn read(self) -> Result<(Option<Setting>, Lineage), String> {
        let Self { setting, method, effort, reductions } = self;
        let options = |numbers: Vec<u32>| numbers.into_iter().map(OptionId).collect();
        let setting = setting.map(|StoredSetting { taken, ruled_out, shard }| {
            let shard =
                shard.map(|(index, of)| Shard::new(index, of).ok_or("there is no such shard"));
            let shard = shard.transpose()?;
            Ok::<_, String>(Setting { taken: options(taken), ruled_out: options(ruled_out), shard })
        });
        Ok((setting.transpose()?, Lineage { method, effort, reductions }))
    }
}
