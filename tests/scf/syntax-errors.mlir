// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error@+1 {{custom op 'scf.for' mismatch in number of loop-carried values and defined values}}
  %0 = scf.for %j = %i to %i step %i iter_args(%a = %i) -> (index, index) {}
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error@+1 {{custom op 'scf.parallel' expected 2 operands}}
  scf.parallel (%a, %b) = (%i) to (%i) step (%i) {}
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error@+1 {{custom op 'scf.while' expected as many input types as operands (expected 1 got 0)}}
  scf.while (%a = %i) : () -> () {} do {}
  return
}
