// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  spirv.module @m Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Matrix], [SPV_KHR_16bit_storage]> attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [], []>, api=Vulkan, AMD:DiscreteGPU:7, #spirv.resource_limits<>>} {
    spirv.SpecConstant @one spec_id(3) = 1 : i32
    spirv.SpecConstantComposite @pair (@one, @one) : !spirv.array<2 x i32, stride=4>
    spirv.EXT.SpecConstantCompositeReplicate @many (@one) : vector<2xi32>
    spirv.GlobalVariable @g bind(0, 1) : !spirv.ptr<!spirv.struct<node, (!spirv.matrix<2 x vector<2xf32>> [0, MatrixStride=16, ColMajor], !spirv.ptr<!spirv.struct<node>, StorageBuffer> [32]), Block>, StorageBuffer>
    spirv.func @f() "Inline|Pure" {
      %cst-5_i32 = spirv.Constant -5 : i32
      %0 = spirv.Variable init(%cst-5_i32) : !spirv.ptr<i32, Function>
      %1 = spirv.Load "Function" %0 ["Volatile|Aligned", 4] {t.a} : i32
      spirv.Store "Function" %0, %1 : i32
      %2 = spirv.IAddCarry %cst-5_i32, %1 : !spirv.struct<(i32, i32)>
      %3 = spirv.CompositeExtract %2[1 : i32] : !spirv.struct<(i32, i32)>
      %4 = spirv.SpecConstantOperation wraps "spirv.IAdd"(%cst-5_i32, %cst-5_i32) : (i32, i32) -> i32
      %cst = spirv.Constant dense<[1.000000e+00, 2.000000e+00]> : !spirv.arm.tensor<2xf32>
      %5 = spirv.IEqual %3, %4 : i32
      spirv.mlir.selection control(Flatten) {
        spirv.BranchConditional %5 [1, 2], ^bb1, ^bb2
      ^bb1:  // pred: ^bb0
        spirv.Branch ^bb2
      ^bb2:  // 2 preds: ^bb0, ^bb1
        spirv.mlir.merge
      }
      spirv.Switch %cst-5_i32 : i32, [
        default: ^bb1,
        1: ^bb1
      ]
    ^bb1:  // 2 preds: ^bb0, ^bb0
      spirv.Return
    }
    spirv.EntryPoint "GLCompute" @f, @g
    spirv.ExecutionMode @f "LocalSize", 1, 2, 3
  }
}
