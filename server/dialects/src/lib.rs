//! What each MLIR dialect's definitions leave to code.

mod acc;
mod affine;
mod amdgpu;
mod amx;
mod arith;
mod arm_sme;
mod async_;
mod bufferization;
mod builtin;
mod cf;
mod checks;
mod complex;
mod dataflow;
mod derived;
mod dlti;
mod emitc;
mod folding;
mod func;
mod gpu;
mod index;
mod irdl;
pub mod linalg;
mod llvm;
mod math;
mod memref;
mod ml_program;
mod nvgpu;
mod nvvm;
mod omp;
mod pdl;
mod ptr;
mod quant;
mod rocdl;
mod scf;
mod shape;
mod shard;
mod smt;
mod sparse_tensor;
mod spirv;
mod syntax;
mod tensor;
mod tosa;
mod transform;
mod ub;
mod vector;
pub mod views;
mod wasmssa;
mod x86vector;
mod xegpu;
mod xevm;

pub use tosa::passes::implied_type;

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
        acc::register(&mut hooks);
        affine::register(&mut hooks);
        amdgpu::register(&mut hooks);
        amx::register(&mut hooks);
        arith::register(&mut hooks);
        arm_sme::register(&mut hooks);
        async_::register(&mut hooks);
        bufferization::register(&mut hooks);
        builtin::register(&mut hooks);
        cf::register(&mut hooks);
        complex::register(&mut hooks);
        dlti::register(&mut hooks);
        emitc::register(&mut hooks);
        func::register(&mut hooks);
        gpu::register(&mut hooks);
        index::register(&mut hooks);
        irdl::register(&mut hooks);
        linalg::register(&mut hooks);
        llvm::register(&mut hooks);
        math::register(&mut hooks);
        memref::register(&mut hooks);
        ml_program::register(&mut hooks);
        nvgpu::register(&mut hooks);
        nvvm::register(&mut hooks);
        omp::register(&mut hooks);
        pdl::register(&mut hooks);
        ptr::register(&mut hooks);
        quant::register(&mut hooks);
        rocdl::register(&mut hooks);
        scf::register(&mut hooks);
        shape::register(&mut hooks);
        shard::register(&mut hooks);
        smt::register(&mut hooks);
        sparse_tensor::register(&mut hooks);
        spirv::register(&mut hooks);
        tensor::register(&mut hooks);
        tosa::register(&mut hooks);
        transform::register(&mut hooks);
        ub::register(&mut hooks);
        vector::register(&mut hooks);
        wasmssa::register(&mut hooks);
        x86vector::register(&mut hooks);
        xegpu::register(&mut hooks);
        xevm::register(&mut hooks);
        syntax::register(&mut hooks.asm);
        dataflow::register(&mut hooks.rewrite.flow);
        hooks.ods.install();
        hooks.asm.install();
        hooks.verify.install();
        hooks.rewrite.install();
    });
}
