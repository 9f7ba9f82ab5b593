// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%a: tensor<2x3xi8>, %b: tensor<2x4xi8>) {
  // expected-error @+1 {{operands don't have broadcast-compatible shapes}}
  %0 = tosa.add %a, %b : (tensor<2x3xi8>, tensor<2x4xi8>) -> tensor<2x4xi8>
  return
}

// -----

// This is valid.
func.func @f(%a: tensor<2x1xi8>, %b: tensor<?x4xi8>) {
  %0 = tosa.add %a, %b : (tensor<2x1xi8>, tensor<?x4xi8>) -> tensor<2x4xi8>
  return
}

// -----

func.func @f(%a: tensor<2x3xi8>) {
  // expected-error @+1 {{expect input tensor rank (2) to be larger than reverse axis (2)}}
  %0 = tosa.reverse %a {axis = 2 : i32} : (tensor<2x3xi8>) -> tensor<2x3xi8>
  return
}

// -----

func.func @f(%a: tensor<2x3xi8>) {
  // expected-error @+1 {{inferred type(s) 'tensor<1x3xi8>' are incompatible with return type(s) of operation 'tensor<1x2xi8>'}}
  %0 = tosa.reduce_sum %a {axis = 0 : i32} : (tensor<2x3xi8>) -> tensor<1x2xi8>
  return
}

// -----

func.func @f(%a: tensor<2x3xi8>) {
  // expected-error @+1 {{expected valid permutation indices}}
  %0 = tosa.transpose %a {perms = array<i32: 1, 1>} : (tensor<2x3xi8>) -> tensor<3x3xi8>
  return
}

// -----

func.func @f(%a: tensor<2x3xi8>) {
  // expected-error @+1 {{requires sum of axis dimensions of input1 equal to output axis dimension, got 4 and 5}}
  %0 = tosa.concat %a, %a {axis = 0 : i32} : (tensor<2x3xi8>, tensor<2x3xi8>) -> tensor<5x3xi8>
  return
}

// -----

func.func @f(%a: tensor<2x3xi8>) {
  %s = tosa.const_shape {values = dense<7> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @+1 {{cannot reshape 6 elements into 7}}
  %0 = tosa.reshape %a, %s : (tensor<2x3xi8>, !tosa.shape<1>) -> tensor<7xi8>
  return
}

// -----

func.func @f(%a: tensor<2xi8>) {
  // expected-error @+1 {{expected min_val <= max_val, got min_val=5 : i8, max_val=4 : i8}}
  %0 = tosa.clamp %a {min_val = 5 : i8, max_val = 4 : i8} : (tensor<2xi8>) -> tensor<2xi8>
  return
}

// -----

func.func @f(%a: tensor<1x6x6x2xf32>) {
  // expected-error @+1 {{calculated output width did not match expected: calculated=3, expected=4}}
  %0 = tosa.max_pool2d %a {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>} : (tensor<1x6x6x2xf32>) -> tensor<1x3x4x2xf32>
  return
}

// -----

func.func @f(%a: tensor<1x6x6x2xf32>, %w: tensor<5x3x3x2xf32>, %b: tensor<4xf32>, %z: tensor<1xf32>) {
  // expected-error @+1 {{bias channels expected to be equal to output channels (5) or 1, got 4}}
  %0 = tosa.conv2d %a, %w, %b, %z, %z {acc_type = f32, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>} : (tensor<1x6x6x2xf32>, tensor<5x3x3x2xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x4x5xf32>
  return
}
