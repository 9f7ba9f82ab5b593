// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%m: memref<i32>) {
  // expected-error @+1 {{expect data entry operation as defining op}}
  acc.enter_data dataOperands(%m : memref<i32>)
  return
}

// -----

func.func @f(%m: memref<i32>) {
  acc.serial {
    // expected-error @+1 {{cannot be nested in a compute operation}}
    acc.shutdown
    acc.yield
  }
  return
}
