// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  func.func @f(%arg0: tensor<?xf32>, %arg1: index) {
    %extracted_slice = tensor.extract_slice %arg0[%arg1] [4] [1] : tensor<?xf32> to tensor<4xf32>
    %expanded = tensor.expand_shape %arg0 [[0, 1]] output_shape [2, %arg1] : tensor<?xf32> into tensor<2x?xf32>
    %dim = tensor.dim %arg0, %arg1 : tensor<?xf32>
    return
  }
}
