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

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{must be any pointer or mappable}}
  %0 = "acc.create"(%x) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, varType = f32}> : (f32) -> f32
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{failed to find enough loop-like operations}}
  acc.loop {
    acc.yield
  } attributes {seq = [#acc.device_type<none>]}
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{expect valid declare data entry operation}}
  acc.declare_enter dataOperands(%p : !llvm.ptr)
  return
}
