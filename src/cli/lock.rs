//! Locking, whether or not another thread has panicked.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic is passed on by the thread that had it, so the others need not care.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
