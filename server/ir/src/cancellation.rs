//! Stops queries that are outdated or no longer wanted, by unwinding them.

use std::{
    any::Any,
    cell::RefCell,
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

thread_local! {
    /// The flag of the query that this thread runs.
    static QUERY: RefCell<Option<Cancellation>> = const { RefCell::new(None) };
}

impl Cancellation {
    pub fn set(&self, cancelled: bool) {
        self.0.store(cancelled, Ordering::Relaxed);
    }

    /// Unwinds to the enclosing [`catch`] if this flag or that of the thread's query is set.
    #[inline]
    pub fn check(&self) {
        if self.is_due() {
            Cancellation::unwind();
        }
    }

    /// Whether [`Cancellation::check`] would unwind, for work that cannot be unwound.
    #[inline]
    pub fn is_due(&self) -> bool {
        self.is_set() || QUERY.with_borrow(|query| query.as_ref().is_some_and(Cancellation::is_set))
    }

    /// Goes on to the next [`catch`] after one that met a cancellation.
    pub fn unwind() -> ! {
        resume_unwind(Box::new(Unwinding))
    }

    /// As [`catch`], for a query that this flag stops too.
    pub fn catch<T>(self, query: impl FnOnce() -> T) -> Result<T, Interrupted> {
        let outer = QUERY.replace(Some(self));
        let answer = catch(query);
        QUERY.set(outer);
        answer
    }

    #[inline]
    fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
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
