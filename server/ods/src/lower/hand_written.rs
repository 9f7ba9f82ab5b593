//! What upstream dialects declare in code and not in TableGen files.

use crate::{Arity, DialectDef, OpDef, ParametricDef, Syntax, ValueDef};

/// The full name, the class with its namespace, and a base class.
pub(super) const CLASSES: [(&str, &str, &str); 24] = [
    ("gpu.async.token", "gpu::AsyncTokenType", ""),
    ("gpu.mma_matrix", "gpu::MMAMatrixType", ""),
    ("gpu.sparse.dntensor_handle", "gpu::SparseDnTensorHandleType", ""),
    ("gpu.sparse.spgemmop_handle", "gpu::SparseSpGEMMOpHandleType", ""),
    ("gpu.sparse.spmat_handle", "gpu::SparseSpMatHandleType", ""),
    ("llvm.label", "LLVM::LLVMLabelType", ""),
    ("llvm.metadata", "LLVM::LLVMMetadataType", ""),
    ("llvm.token", "LLVM::LLVMTokenType", ""),
    ("llvm.void", "LLVM::LLVMVoidType", ""),
    ("quant.any", "quant::AnyQuantizedType", "QuantizedType"),
    ("quant.calibrated", "quant::CalibratedQuantizedType", "QuantizedType"),
    ("quant.uniform", "quant::UniformQuantizedType", "QuantizedType"),
    ("spirv.arm.tensor", "spirv::TensorArmType", "ShapedType"),
    ("spirv.array", "spirv::ArrayType", ""),
    ("spirv.coopmatrix", "spirv::CooperativeMatrixType", "ShapedType"),
    ("spirv.image", "spirv::ImageType", ""),
    ("spirv.matrix", "spirv::MatrixType", ""),
    ("spirv.ptr", "spirv::PointerType", ""),
    ("spirv.rtarray", "spirv::RuntimeArrayType", ""),
    ("spirv.sampled_image", "spirv::SampledImageType", ""),
    ("spirv.struct", "spirv::StructType", ""),
    ("spirv.interface_var_abi", "spirv::InterfaceVarABIAttr", ""),
    ("spirv.target_env", "spirv::TargetEnvAttr", ""),
    ("spirv.vce", "spirv::VerCapExtAttr", ""),
];

/// Ops with any operands, and no results or regions.
const OPS: [&str; 2] = ["affine.dma_start", "affine.dma_wait"];

/// The dialects that take ops which they do not define. Having no parser, those can only be in generic form.
const ALLOW_UNKNOWN_OPS: [&str; 6] = ["llvm", "nvvm", "rocdl", "shape", "spirv", "transform"];

pub(super) fn add_to(dialect: &mut DialectDef) {
    dialect.allows_unknown_generic_ops = ALLOW_UNKNOWN_OPS.contains(&dialect.name.as_str());
    for name in OPS.into_iter().filter(|name| name.split('.').next() == Some(&dialect.name)) {
        let operands = vec![ValueDef { name: "inputs".into(), arity: Arity::Variadic, ..ValueDef::default() }];
        let class = name.split(['.', '_']).map(|word| word[..1].to_uppercase() + &word[1..]).collect::<String>() + "Op";
        let def = OpDef {
            name: name.into(),
            class,
            operands,
            syntax: Syntax::HandWritten,
            has_verifier: true,
            ..OpDef::default()
        };
        dialect.ops.add(name, def);
    }
    for (name, path, base) in CLASSES {
        let Some(mnemonic) = name.strip_prefix(&dialect.name).and_then(|rest| rest.strip_prefix('.')) else { continue };
        let def = ParametricDef {
            name: name.to_owned(),
            class: super::names::last_segment(path).to_owned(),
            syntax: Syntax::HandWritten,
            interfaces: [base].iter().filter(|base| !base.is_empty()).map(|&base| base.to_owned()).collect(),
            ..ParametricDef::default()
        };
        let catalog = if path.ends_with("Type") { &mut dialect.types } else { &mut dialect.attrs };
        catalog.add(mnemonic, def);
    }
}
