// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  func.func @f(%arg0: index, %arg1: tensor<4xf32>) {
    %0 = bufferization.alloc_tensor(%arg0) size_hint=%arg0 : tensor<?xf32>
    %1 = bufferization.alloc_tensor() copy(%arg1) : tensor<4xf32>
    return
  }
}
