//! The `omp` dialect.

mod syntax;
mod verify;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    verify::register(&mut hooks.verify);
    syntax::register(&mut hooks.asm);
    // The ops around a loop nest are invalid without it, so it never counts as dead.
    hooks.rewrite.effects("omp.loop_nest", |_| rewrite::Effects::UNKNOWN);
}
