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

// -----

// The shape of a literal is known even if its elements are not.
// expected-error @+1 {{inferred shape of elements literal ([3]) does not match type ([2])}}
"npu.table"() {values = dense<[1.0, 2.0, 3.0]> : tensor<2x!npu.float>} : () -> ()

// -----

// expected-error @+1 {{expected '"' in string literal}}
%named = npu.label "half typed : i32
npu.show %named
