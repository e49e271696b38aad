//! What a long run leaves on disk: checkpoints, and the records of shards.
//!
//! Each names its [`Job`], so that the parts of different searches are never mixed. The forms are
//! those that the `dlx` command reads and writes.

mod checkpoint;
mod job;
mod shard;

pub use checkpoint::{CheckpointError, SavedSearch};
pub use job::{Job, Part, Task};
pub use shard::{Finding, ShardRecord};
