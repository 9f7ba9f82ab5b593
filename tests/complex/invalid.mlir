// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%a: i8) {
  // expected-error @+1 {{requires attribute's element types ('f16', 'f16') to match the element type of the op's return type ('f32')}}
  %0 = complex.constant [1.0 : f16, 2.0 : f16] : complex<f32>
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{casting bitwidths do not match}}
  %0 = complex.bitcast %a : i32 to complex<f32>
  return
}
