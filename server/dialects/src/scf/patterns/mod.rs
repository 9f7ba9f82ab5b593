//! Simplifications of structured control flow.

mod carried;
mod conditionals;
mod loops;
mod parallel;

pub(crate) use conditionals::remove_empty_else;

pub(crate) fn register(hooks: &mut rewrite::Hooks) {
    conditionals::register(hooks);
    loops::register(hooks);
    carried::register(hooks);
    parallel::register(hooks);
}
