//! What upstream dialects declare in code and not in TableGen files.

use crate::{DialectDef, ParametricDef, Syntax};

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

const ALLOW_UNKNOWN_OPS: [&str; 5] = ["llvm", "nvvm", "rocdl", "shape", "spirv"];

pub(super) fn add_to(dialect: &mut DialectDef) {
    dialect.allows_unknown_ops = ALLOW_UNKNOWN_OPS.contains(&dialect.name.as_str());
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
