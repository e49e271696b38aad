//! Why a job could not go on.

use dlx_puzzles::flags::with_flags;
use dlx_puzzles::text::InputError;
use std::error::Error;

/// A message for the user, in the command line's words.
pub struct Fault(pub String);

impl<E: Into<Box<dyn Error>>> From<E> for Fault {
    fn from(error: E) -> Self {
        let error = error.into();
        match error.downcast_ref::<InputError>() {
            Some(fault) => Self(with_flags(fault).to_string()),
            None => Self(error.to_string().trim_start_matches("error: ").trim_end().into()),
        }
    }
}
