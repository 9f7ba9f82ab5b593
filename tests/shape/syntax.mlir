// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  shape.function_library @library {
    func @same(%arg0: !shape.value_shape) -> !shape.shape {
      %0 = shape_of %arg0 : !shape.value_shape -> !shape.shape
      return %0 : !shape.shape
    }
  } mapping {t.op = @same}
  func.func @f(%arg0: !shape.witness) {
    %0 = shape.const_shape [2, 3] : !shape.shape
    %c1 = shape.const_size 1
    shape.assuming %arg0 {
    }
    %1 = shape.reduce(%0, %c1) : !shape.shape -> !shape.size {
    ^bb0(%arg1: index, %arg2: !shape.size, %arg3: !shape.size):
      shape.yield %arg3 : !shape.size
    }
    return
  }
}
