// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error@+1 {{custom op 'affine.for' lower loop bound affine map with multiple results requires 'max' prefix}}
  affine.for %j = affine_map<() -> (0, 1)>() to 4 {}
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error@+1 {{custom op 'affine.apply' dimension or symbol index mismatch}}
  %0 = affine.apply affine_map<(d) -> (d)>()[%i]
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error@+1 {{custom op 'affine.parallel' steps must be constant integers}}
  affine.parallel (%j) = (0) to (4) step (%i) {}
  return
}
