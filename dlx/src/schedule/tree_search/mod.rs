//! A tree search as a method runs it: in turns, on one or more engines, over a backlog of pieces.
//! Most complete methods are one of these under other settings.

mod pace;
mod round;
mod searcher;
#[cfg(feature = "parallel")]
mod sharing;
mod start;
mod worker;

pub(super) use pace::Standing;
pub(crate) use searcher::Outlook;
pub(super) use searcher::Searcher;
pub(super) use start::Start;
