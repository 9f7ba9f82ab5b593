// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  async.func @f(%arg0: !async.token, %arg1: !async.value<f32>) -> !async.token {
    %token, %bodyResults = execute [%arg0] (%arg1 as %arg2: !async.value<f32>) -> !async.value<f32> {
      async.yield %arg2 : f32
    }
    %0 = await %bodyResults : !async.value<f32>
    return
  }
}
