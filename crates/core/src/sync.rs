use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic in one match must not take the others with it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
