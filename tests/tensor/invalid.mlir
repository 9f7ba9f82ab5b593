// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%t: tensor<2x3xi8>) {
  // expected-error @+1 {{operand type 'tensor<2x3xi8>' and result type 'tensor<?x4xi8>' are cast incompatible}}
  %0 = tensor.cast %t : tensor<2x3xi8> to tensor<?x4xi8>
  return
}

// -----

func.func @f(%t: tensor<2x3xi8>) {
  // expected-error @+1 {{incorrect number of dynamic sizes, has 0, expected 1}}
  %0 = tensor.empty() : tensor<?xi8>
  return
}

// -----

func.func @f(%t: tensor<2x3xi8>, %i: index) {
  // expected-error @+1 {{incorrect number of indices for extract_element}}
  %0 = tensor.extract %t[%i] : tensor<2x3xi8>
  return
}

// -----

func.func @f(%t: tensor<2x3xi8>) {
  // expected-error @+1 {{result type 'tensor<2x5xi8>'does not match inferred shape 'tensor<2x6xi8>' static sizes}}
  %0 = tensor.concat dim(1) %t, %t : (tensor<2x3xi8>, tensor<2x3xi8>) -> tensor<2x5xi8>
  return
}

// -----

func.func @f(%t: tensor<2x3xi8>) {
  // expected-error @+1 {{expected dimension 0 of collapsed type to be static value of 6}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x3xi8> into tensor<5xi8>
  return
}

// -----

func.func @f(%t: tensor<2x3xi8>) {
  // expected-error @+1 {{expected reassociation map #0 to be valid and contiguous.}}
  %0 = tensor.collapse_shape %t [[1, 0]] : tensor<2x3xi8> into tensor<6xi8>
  return
}

// -----

// This is valid.
func.func @f(%t: tensor<2x3xi8>) {
  %0 = tensor.extract_slice %t[1, 1] [1, 2] [1, 1] : tensor<2x3xi8> to tensor<2xi8>
  return
}

// -----

func.func @f(%t: tensor<2x3xi8>) {
  // expected-error @+1 {{slice along dimension 1 runs out-of-bounds: 3 >= 3}}
  %0 = tensor.extract_slice %t[1, 1] [1, 2] [1, 2] : tensor<2x3xi8> to tensor<2xi8>
  return
}

// -----

func.func @f(%t: tensor<2x3xi8>) {
  // expected-error @+1 {{expected type to be 'tensor<2x2xi8>' or a rank-reduced version. (size mismatch)}}
  %0 = tensor.extract_slice %t[0, 0] [2, 2] [1, 1] : tensor<2x3xi8> to tensor<2xi8>
  return
}

// -----

func.func @f(%t: tensor<3xi8>, %p: i8) {
  // expected-error @+1 {{specified type 'tensor<5xi8>' does not match the inferred type 'tensor<6xi8>'}}
  %0 = tensor.pad %t low[1] high[2] {
  ^body(%i: index):
    tensor.yield %p : i8
  } : tensor<3xi8> to tensor<5xi8>
  return
}

// -----

func.func @f(%t: tensor<2x3xi8>, %i: tensor<5x1xindex>) {
  // expected-error @+1 {{result type mismatch: expected 'tensor<5x2x1xi8>' or its rank-reduced variant 'tensor<5x2xi8>' (got: 'tensor<5x3xi8>')}}
  %0 = tensor.gather %t[%i] gather_dims([1]) : (tensor<2x3xi8>, tensor<5x1xindex>) -> tensor<5x3xi8>
  return
}
