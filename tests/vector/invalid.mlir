// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%v: vector<3xi8>) {
  // expected-error @+1 {{dimension mismatch (3 vs. 4)}}
  %0 = vector.broadcast %v : vector<3xi8> to vector<2x4xi8>
  return
}

// -----

func.func @f(%v: vector<3xi8>) {
  // expected-error @+1 {{expected position attribute #1 to be a non-negative integer smaller than the corresponding vector dimension or poison (-1)}}
  %0 = vector.extract %v[3] : i8 from vector<3xi8>
  return
}

// -----

func.func @f(%v: vector<3xi8>) {
  // expected-error @+1 {{mask index #2 out of range}}
  %0 = vector.shuffle %v, %v [0, 6] : vector<3xi8>, vector<3xi8>
  return
}

// -----

func.func @f(%v: vector<3xi8>) {
  // expected-error @+1 {{has different number of elements at source (3) and result (4)}}
  %0 = vector.shape_cast %v : vector<3xi8> to vector<2x2xi8>
  return
}

// -----

func.func @f(%v: vector<3xi8>) {
  // expected-error @+1 {{unsupported reduction type ''i8'' for kind 'maximumf'}}
  %0 = vector.reduction <maximumf>, %v : vector<3xi8> into i8
  return
}

// -----

func.func @f(%v: vector<6xi8>) {
  // expected-error @+1 {{expected sum(offsets, sizes) dimension 0 to be confined to [1, 7)}}
  %0 = vector.extract_strided_slice %v {offsets = [4], sizes = [3], strides = [1]} : vector<6xi8> to vector<3xi8>
  return
}

// -----

func.func @f(%m: memref<8xi8, strided<[2]>>, %i: index) {
  // expected-error @+1 {{most minor memref dim must have unit stride}}
  %0 = vector.load %m[%i] : memref<8xi8, strided<[2]>>, vector<4xi8>
  return
}

// -----

func.func @f(%m: memref<8xi8>, %i: index, %p: i8) {
  // expected-error @+1 {{expects the in_bounds attr of same rank as permutation_map results: affine_map<(d0) -> (d0)> vs inBounds of size: 2}}
  %0 = vector.transfer_read %m[%i], %p {in_bounds = [true, true]} : memref<8xi8>, vector<4xi8>
  return
}

// -----

func.func @f(%v: vector<3xi8>, %m: vector<4xi1>) {
  // expected-error @+1 {{expects a 'vector<3xi1>' mask for the maskable operation}}
  %0 = vector.mask %m { vector.reduction <add>, %v : vector<3xi8> into i8 } : vector<4xi1> -> i8
  return
}

// -----

func.func @f(%a: vector<5xf32>) {
  // expected-error @+1 {{has an even number of elements}}
  %0:2 = vector.deinterleave %a : vector<5xf32> -> vector<2xf32>
  return
}

// -----

func.func @f(%a: vector<4xi8>, %b: vector<[8]xi8>) {
  // expected-error @+1 {{position is a multiple of the source length}}
  %0 = vector.scalable.insert %a, %b[3] : vector<4xi8> into vector<[8]xi8>
  return
}

// -----

func.func @f(%t: tensor<f32>, %pad: f32) {
  // expected-error @+1 {{expected a custom permutation_map when rank(source) != rank(destination)}}
  %0 = vector.transfer_read %t[], %pad : tensor<f32>, vector<1xf32>
  return
}
