// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%a: tensor<2x3xf32>, %b: tensor<4x5xf32>, %c: tensor<2x5xf32>) {
  // expected-error @+1 {{inferred input/output operand #1 has shape's dimension #0 to be 3, but found 4}}
  %0 = linalg.matmul ins(%a, %b : tensor<2x3xf32>, tensor<4x5xf32>) outs(%c : tensor<2x5xf32>) -> tensor<2x5xf32>
  return
}

// -----

func.func @f(%a: memref<5xf32>, %b: memref<3xf32>, %c: memref<4xf32>) {
  // expected-error @+1 {{inferred input/output operand #0 has shape's dimension #0 to be greater than or equal to 6, but found 5}}
  linalg.conv_1d ins(%a, %b : memref<5xf32>, memref<3xf32>) outs(%c : memref<4xf32>)
  return
}

// -----

// This is valid.
func.func @f(%a: memref<6xf32>, %b: memref<3xf32>, %c: memref<4xf32>) {
  linalg.conv_1d ins(%a, %b : memref<6xf32>, memref<3xf32>) outs(%c : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @+1 {{invalid indexing maps are non-invertible: ((d0, d1) -> (d0))}}
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "parallel"]} outs(%a : memref<4xf32>) {
  ^body(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : memref<4xf32>) {
  ^body(%x: f32):
    // expected-error @+1 {{expected number of yield values (0) to match the number of inits / outs operands of the enclosing LinalgOp (1)}}
    linalg.yield
  }
  return
}

// -----

func.func @f(%a: memref<2x3xf32>) {
  // expected-error @+1 {{dim(result, 0) = 2 doesn't match dim(input, permutation[0]) = 3}}
  linalg.transpose ins(%a : memref<2x3xf32>) outs(%a : memref<2x3xf32>) permutation = [1, 0]
  return
}

// -----

func.func @f(%a: memref<3xf32>, %b: memref<2x3xf32>) {
  // expected-error @+1 {{input dim 0 should match init dim 0. input: 3, init: 2}}
  linalg.broadcast ins(%a : memref<3xf32>) outs(%b : memref<2x3xf32>) dimensions = [1]
  return
}

// -----

func.func @f(%a: memref<3xf32>, %v: i32) {
  // expected-error @+1 {{expected fill value type ('i32') to match output element type ('f32')}}
  linalg.fill ins(%v : i32) outs(%a : memref<3xf32>)
  return
}

// -----

func.func @f(%a: tensor<10xf32>, %b: tensor<3x4xf32>) {
  // expected-error @+1 {{invalid tile factor or output size provided. Only full tiles are supported when padding_value is not set}}
  %0 = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<10xf32> -> tensor<3x4xf32>
  return
}

// -----

func.func @f(%a: index) {
  // expected-error @+1 {{expected parent op with LinalgOp interface}}
  %0 = linalg.index 0 : index
  return
}

// -----

func.func @f(%a: memref<2x2xf32>, %c: memref<2x2xcomplex<f32>>) {
  // expected-error @+1 {{expected add/mul op in the body}}
  linalg.matmul ins(%a, %a : memref<2x2xf32>, memref<2x2xf32>) outs(%c : memref<2x2xcomplex<f32>>)
  return
}

// -----

func.func @f(%a: memref<*xf32>) {
  // expected-error @+1 {{unsupported non numeric type}}
  linalg.exp ins(%a : memref<*xf32>) outs(%a : memref<*xf32>)
  return
}

// -----

func.func @f(%a: memref<?x?x?xf32>) {
  // expected-error @+1 {{attribute 'strides' failed to satisfy constraint}}
  linalg.conv_1d_nwc_wcf {strides = [2]} ins(%a, %a : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%a : memref<?x?x?xf32>)
  return
}

// -----

func.func @f(%a: tensor<2x3x4xf32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{should be in increasing order}}
  %0 = linalg.reduce { arith.addf } ins(%a : tensor<2x3x4xf32>) outs(%b : tensor<2xf32>) dimensions = [2, 2]
  return
}
