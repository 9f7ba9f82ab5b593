//! The `acc` dialect.

mod syntax;
mod verify;

pub(crate) use verify::breaks_nest;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    verify::interfaces(&mut hooks.ods);
    verify::register(&mut hooks.verify);
    syntax::register(&mut hooks.asm);
    hooks.rewrite.needs("acc.loop", verify::needs_loop);
}
