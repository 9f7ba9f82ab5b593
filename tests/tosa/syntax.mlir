// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  tosa.variable @a : tensor<?x2xf32>
  tosa.variable @b = dense<1> : tensor<2xi8>
  func.func @f(%arg0: tensor<4xf32>, %arg1: tensor<i1>) {
    %0 = tosa.argmax %arg0 {axis = 0 : i32, nan_mode = IGNORE} : (tensor<4xf32>) -> tensor<i32>
    %1 = tosa.cond_if %arg1 : tensor<i1> -> tensor<4xf32> {
      tosa.yield %arg0 : tensor<4xf32>
    } else {
      tosa.yield %arg0 : tensor<4xf32>
    }
    %2 = tosa.while_loop (%arg2 = %arg1) : (tensor<i1>) -> tensor<i1> {
      tosa.yield %arg2 : tensor<i1>
    } do {
    ^bb0(%arg2: tensor<i1>):
      tosa.yield %arg2 : tensor<i1>
    }
    return
  }
}
