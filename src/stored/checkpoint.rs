//! A checkpoint file: `dlx-checkpoint VERSION CHECKSUM`, then one line of JSON.

use super::job::Job;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

const MAGIC: &str = "dlx-checkpoint ";
const VERSION: &str = "1";

/// The contents of a checkpoint file.
#[derive(Serialize, Deserialize)]
pub struct SavedSearch {
    /// Which search it is.
    pub job: Job,
    /// How far that has come.
    pub search: dlx::Checkpoint,
}

/// Why a checkpoint file cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// It does not start as one does.
    #[error("it is not a checkpoint, or its start is damaged")]
    NotACheckpoint,
    /// Its form has this version.
    #[error("it is of version {0}, and this release reads version {VERSION}")]
    Version(u64),
    /// It has changed since it was written.
    #[error("it is damaged: its checksum is wrong")]
    Checksum,
    /// Its checksum is right, but its contents are not.
    #[error("it is damaged: {0}")]
    Json(String),
}

impl SavedSearch {
    /// The first bytes of every checkpoint file.
    pub const MAGIC: &str = MAGIC;

    /// The text of its file.
    ///
    /// # Errors
    /// If the search cannot be written as JSON.
    pub fn encode(&self) -> std::io::Result<String> {
        let body = serde_json::to_string(self)?;
        Ok(format!("{MAGIC}{VERSION} {}\n{body}\n", checksum(&body)))
    }

    /// Reads the bytes of a file.
    ///
    /// # Errors
    /// If they are no checkpoint, are damaged, or are of another version.
    pub fn decode(bytes: &[u8]) -> Result<Self, CheckpointError> {
        let text = String::from_utf8_lossy(bytes);
        let mut lines = text.strip_prefix(MAGIC).ok_or(CheckpointError::NotACheckpoint)?.lines();
        let head = lines.next().and_then(|head| head.split_once(' '));
        let (version, stated) = head.ok_or(CheckpointError::NotACheckpoint)?;
        if version != VERSION {
            return Err(version
                .parse()
                .map_or(CheckpointError::NotACheckpoint, CheckpointError::Version));
        }
        let body = lines.next().filter(|body| checksum(body) == stated && lines.next().is_none());
        let mut json = serde_json::Deserializer::from_str(body.ok_or(CheckpointError::Checksum)?);
        // Products nest as deeply as the search did, and what was saved must be read back.
        json.disable_recursion_limit();
        Self::deserialize(&mut json).map_err(|error| CheckpointError::Json(error.to_string()))
    }
}

fn checksum(body: &str) -> String {
    format!("{:032x}", xxh3_128(body.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEPT: &str = include_str!("../../tests/data/long-runs/count.ckpt");

    #[test]
    fn a_flipped_bit_or_a_lost_end_is_always_noticed() {
        let sound = KEPT.replace('\r', "").trim_end().as_bytes().to_vec();
        assert!(SavedSearch::decode(&sound).is_ok());
        for at in 0..sound.len() {
            assert!(SavedSearch::decode(&sound[..at]).is_err(), "cut at {at}");
            for bit in 0..8 {
                let mut damaged = sound.clone();
                damaged[at] ^= 1 << bit;
                assert!(SavedSearch::decode(&damaged).is_err(), "bit {bit} of byte {at}");
            }
        }
    }
}
