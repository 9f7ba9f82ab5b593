// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%m: memref<4x6xi8>, %i: index) {
  // expected-error @+1 {{incorrect number of indices for load, expected 2 but got 1}}
  %0 = memref.load %m[%i] : memref<4x6xi8>
  return
}

// -----

func.func @f(%m: memref<4x6xi8>) {
  // expected-error @+1 {{symbol operand count does not equal memref symbol count: expected 1, got 0}}
  %0 = memref.alloc() : memref<2xi8, strided<[?]>>
  return
}

// -----

// This is valid.
func.func @f(%m: memref<4x6xi8>) {
  %0 = memref.cast %m : memref<4x6xi8> to memref<4x6xi8, strided<[?, 1], offset: ?>>
  return
}

// -----

func.func @f(%m: memref<4x6xi8>) {
  // expected-error @+1 {{operand type 'memref<4x6xi8>' and result type 'memref<4x6xi8, strided<[7, 1]>>' are cast incompatible}}
  %0 = memref.cast %m : memref<4x6xi8> to memref<4x6xi8, strided<[7, 1]>>
  return
}

// -----

// This is valid.
func.func @f(%m: memref<4x6xi8>) {
  %0 = memref.subview %m[1, 2] [1, 2] [1, 2] : memref<4x6xi8> to memref<2xi8, strided<[2], offset: 8>>
  return
}

// -----

func.func @f(%m: memref<4x6xi8>) {
  // expected-error @+1 {{expected result type to be 'memref<2x2xi8, strided<[6, 1], offset: 8>>' or a rank-reduced version. (mismatch of result layout), but got 'memref<2x2xi8>'}}
  %0 = memref.subview %m[1, 2] [2, 2] [1, 1] : memref<4x6xi8> to memref<2x2xi8>
  return
}

// -----

func.func @f(%m: memref<4x6xi8, strided<[8, 1]>>) {
  // expected-error @+1 {{invalid source layout map or collapsing non-contiguous dims}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<4x6xi8, strided<[8, 1]>> into memref<24xi8>
  return
}

// -----

func.func @f(%m: memref<6xi8, strided<[2]>>) {
  // expected-error @+1 {{expected expanded type to be 'memref<2x3xi8, strided<[6, 2]>>' but found 'memref<2x3xi8, strided<[3, 1]>>'}}
  %0 = memref.expand_shape %m [[0, 1]] output_shape [2, 3] : memref<6xi8, strided<[2]>> into memref<2x3xi8, strided<[3, 1]>>
  return
}

// -----

func.func @f(%m: memref<4x6xi8>) {
  // expected-error @+1 {{result type 'memref<6x4xi8>' is not equivalent to the canonical transposed input type 'memref<6x4xi8, affine_map<(d0, d1) -> (d0 + d1 * 6)>>'}}
  %0 = memref.transpose %m (i, j) -> (j, i) : memref<4x6xi8> to memref<6x4xi8>
  return
}

// -----

func.func @f(%m: memref<4x6xi8>) {
  // expected-error @+1 {{expected result type with offset = 2 instead of 0}}
  %0 = memref.reinterpret_cast %m to offset: [2], sizes: [5], strides: [1] : memref<4x6xi8> to memref<5xi8>
  return
}

// -----

func.func @f(%m: memref<i8>) {
  // expected-error @+1 {{'nowhere' does not reference a valid global memref}}
  %0 = memref.get_global @nowhere : memref<i8>
  return
}

// -----

// expected-error @+1 {{custom op 'memref.global' type should be static shaped memref, but got 'memref<?xi8>'}}
memref.global @sizeless : memref<?xi8>
