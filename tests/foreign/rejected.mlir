// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// Known ops are verified inside unknown ones.
npu.kernel @k(%a: f32) {
  // expected-error @+1 {{must be signless-integer-like}}
  %0 = arith.addi %a, %a : f32
}

// -----

func.func @other_type(%t: !npu.tile<2>) -> !npu.tile<4> {
  // expected-error @+1 {{doesn't match function result type}}
  return %t : !npu.tile<2>
}

// -----

// expected-error @+1 {{custom op 'arith.of_our_own' is unknown}}
arith.of_our_own
