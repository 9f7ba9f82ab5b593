// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%a: i32) {
  // expected-error @+1 {{operand #0 must be floating-point-like, but got 'i32'}}
  %0 = math.sqrt %a : i32
  return
}

// -----

func.func @f(%a: vector<2xf32>, %b: i32) {
  // expected-error @+1 {{requires the same shape for all operands and results}}
  %0 = math.fpowi %a, %b : vector<2xf32>, i32
  return
}
