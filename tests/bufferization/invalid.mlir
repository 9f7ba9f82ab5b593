// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%t: tensor<2xi8>, %u: tensor<3xi8>) {
  // expected-error @+1 {{source/destination shapes are incompatible}}
  %0 = bufferization.materialize_in_destination %t in %u : (tensor<2xi8>, tensor<3xi8>) -> tensor<3xi8>
  return
}

// -----

// expected-error @+1 {{invalid value for 'bufferization.access'}}
func.func @f(%t: tensor<2xi8> {bufferization.access = "all"}) {
  %0 = bufferization.alloc_tensor() : tensor<2xi8>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{element types do not match}}
  %0 = bufferization.to_tensor %m : memref<4xf32> to tensor<4xi32>
  return
}
