//! Stops queries that an edit has outdated, by unwinding them.

use std::{
    any::Any,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

/// A flag that long queries look at now and then. Clones share it.
#[derive(Clone, Default)]
pub struct Cancellation(Arc<AtomicBool>);

/// Why a query gave no answer.
#[derive(Debug, PartialEq)]
pub enum Interrupted {
    Cancelled,
    /// A bug, with the panic's message.
    Panicked(String),
}

struct Unwinding;

impl Cancellation {
    pub fn set(&self, cancelled: bool) {
        self.0.store(cancelled, Ordering::Relaxed);
    }

    /// Unwinds to the enclosing [`catch`] if the flag is set.
    pub fn check(&self) {
        if self.0.load(Ordering::Relaxed) {
            resume_unwind(Box::new(Unwinding));
        }
    }
}

/// Runs a query so that neither cancellation nor a bug in it goes any further.
pub fn catch<T>(query: impl FnOnce() -> T) -> Result<T, Interrupted> {
    catch_unwind(AssertUnwindSafe(query)).map_err(|payload: Box<dyn Any + Send>| {
        if payload.is::<Unwinding>() {
            return Interrupted::Cancelled;
        }
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Interrupted::Panicked(message.unwrap_or("no message").to_owned())
    })
}
