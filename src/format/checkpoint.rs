//! A checkpoint file: `dlx-checkpoint VERSION CHECKSUM`, then one line of JSON.

use super::job::Job;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

pub const MAGIC: &str = "dlx-checkpoint ";
const VERSION: &str = "1";

#[derive(Serialize, Deserialize)]
pub struct Saved {
    pub job: Job,
    pub search: dlx::Checkpoint,
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("it is not a checkpoint, or its start is damaged")]
    NotACheckpoint,
    #[error("it is of version {0}, and this release reads version {VERSION}")]
    Version(u64),
    #[error("it is damaged: its checksum is wrong")]
    Checksum,
    #[error("it is damaged: {0}")]
    Json(#[from] serde_json::Error),
}

pub fn encode(saved: &Saved) -> serde_json::Result<String> {
    let body = serde_json::to_string(saved)?;
    Ok(format!("{MAGIC}{VERSION} {}\n{body}\n", checksum(&body)))
}

pub fn decode(bytes: &[u8]) -> Result<Saved, Fault> {
    let text = String::from_utf8_lossy(bytes);
    let mut lines = text.strip_prefix(MAGIC).ok_or(Fault::NotACheckpoint)?.lines();
    let head = lines.next().and_then(|head| head.split_once(' '));
    let (version, stated) = head.ok_or(Fault::NotACheckpoint)?;
    if version != VERSION {
        return Err(version.parse().map_or(Fault::NotACheckpoint, Fault::Version));
    }
    let body = lines.next().filter(|body| checksum(body) == stated && lines.next().is_none());
    let mut json = serde_json::Deserializer::from_str(body.ok_or(Fault::Checksum)?);
    // Products nest as deeply as the search did, and what was saved must be read back.
    json.disable_recursion_limit();
    Ok(Saved::deserialize(&mut json)?)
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
        assert!(decode(&sound).is_ok());
        for at in 0..sound.len() {
            assert!(decode(&sound[..at]).is_err(), "cut at {at}");
            for bit in 0..8 {
                let mut damaged = sound.clone();
                damaged[at] ^= 1 << bit;
                assert!(decode(&damaged).is_err(), "bit {bit} of byte {at}");
            }
        }
    }
}
