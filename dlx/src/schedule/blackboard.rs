//! A place where one method posts a value that a few others read.
//!
//! Values are found by their types. So a method declares what it posts in its own file, and nothing
//! else in the portfolio needs to know of it.

use std::any::Any;

#[derive(Default)]
pub(super) struct Blackboard(Vec<Box<dyn Any + Send>>);

impl Blackboard {
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(|value| value.downcast_ref())
    }

    pub fn get_mut<T: Any>(&mut self) -> Option<&mut T> {
        self.0.iter_mut().find_map(|value| value.downcast_mut())
    }

    /// Replaces any earlier value of the same type.
    pub fn post<T: Any + Send>(&mut self, value: T) {
        match self.get_mut() {
            Some(old) => *old = value,
            None => self.0.push(Box::new(value)),
        }
    }
}
