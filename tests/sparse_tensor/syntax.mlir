// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

#sparse = #sparse_tensor.encoding<{ map = (d0 : #sparse_tensor<slice(1, ?, 2)>, d1 : #sparse_tensor<slice(0, ?, 1)>) -> (d0 : compressed(nonunique, nonordered), d1 : singleton), posWidth = 32 }>
#sparse1 = #sparse_tensor.encoding<{ map = (d0, d1) -> (d0 : dense, d1 : compressed) }>
module {
  func.func @f(%arg0: tensor<?x?xf32, #sparse>, %arg1: tensor<4x4xf32, #sparse1>, %arg2: index) {
    %0 = sparse_tensor.extract_iteration_space %arg1 lvls = 0 to 2 : tensor<4x4xf32, #sparse1> -> !sparse_tensor.iter_space<#sparse1, lvls = 0 to 2>
    %1 = sparse_tensor.iterate %arg5 in %0 at(_, %arg4) iter_args(%arg3 = %arg2) : !sparse_tensor.iter_space<#sparse1, lvls = 0 to 2>  -> index {
      sparse_tensor.yield %arg4 : index
    }
    return
  }
}
