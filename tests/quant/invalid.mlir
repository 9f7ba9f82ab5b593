// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%a: f16) {
  // expected-error @+1 {{expressed type in quantized type expected to match float type}}
  %0 = quant.qcast %a : f16 to !quant.uniform<i8:f32, 0.5>
  return
}

// -----

func.func @f(%a: tensor<3xf32>) {
  // expected-error @+1 {{quantized dimension size does not match number of scales}}
  %0 = quant.qcast %a : tensor<3xf32> to tensor<3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
  return
}

// -----

func.func @f(%a: i16) {
  // expected-error @+1 {{storage type in quantized type expected to match integer type}}
  %0 = quant.scast %a : i16 to !quant.uniform<i8:f32, 0.5>
  return
}
