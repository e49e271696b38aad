//! A line of sizes above a matrix or above named items.

use super::sizes::{self, Sizes};
use crate::format::cover_file::{self, CoverFile};
use crate::format::text::{InputError, Line};
use std::sync::Arc;

pub struct Reader<R> {
    sizes: Option<Sizes>,
    body: Box<R>,
}

impl<R> Reader<R> {
    pub fn above(body: R) -> Self {
        Self { sizes: None, body: Box::new(body) }
    }
}

impl<R: cover_file::Reader> cover_file::Reader for Reader<R> {
    fn take(&mut self, line: Line<'_>) -> Result<(), InputError> {
        match self.sizes {
            Some(_) => return self.body.take(line),
            None if sizes::is_comment(line.text) => {}
            None => self.sizes = Some(sizes::size_line(line)?),
        }
        Ok(())
    }

    fn evidence(&self) -> usize {
        self.body.evidence().max(self.sizes.is_some().into())
    }

    fn finish(self: Box<Self>, file: &Arc<str>) -> Result<CoverFile, InputError> {
        let read = self.body.finish(file)?;
        self.sizes.map_or(Ok(()), |sizes| sizes.check(&read.problem))?;
        Ok(read)
    }
}
