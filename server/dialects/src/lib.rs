//! What each MLIR dialect's definitions leave to code.

mod arith;
mod folding;
mod index;
mod math;
mod tosa;
pub mod views;

/// The hook tables of all layers.
#[derive(Default)]
struct Hooks {
    ods: ods::Hooks,
    asm: asm::Hooks,
    verify: verify::Hooks,
    rewrite: rewrite::Hooks,
}

/// Makes the dialects' code known to the layers below. It must precede any reading, and may be called again.
pub fn install() {
    static INSTALLED: std::sync::Once = std::sync::Once::new();
    INSTALLED.call_once(|| {
        let mut hooks = Hooks::default();
        arith::register(&mut hooks);
        tosa::register(&mut hooks);
        index::register(&mut hooks);
        math::register(&mut hooks);
        hooks.ods.install();
        hooks.asm.install();
        hooks.verify.install();
        hooks.rewrite.install();
    });
}
