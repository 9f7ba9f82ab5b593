// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{operand #0 must be sparse tensor of any type values, but got 'tensor<4xf32>'}}
  %0 = sparse_tensor.values %t : tensor<4xf32> to memref<?xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32, #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>>) {
  // expected-error @+1 {{requested level is out of bounds}}
  %0 = sparse_tensor.positions %t {level = 1 : index} : tensor<4xf32, #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>> to memref<?xindex>
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @+1 {{select region yield type mismatch}}
  %0 = sparse_tensor.select %a : f32 {
  ^body(%x: f32):
    sparse_tensor.yield %x : f32
  }
  return
}

// -----

// expected-error @+1 {{Level-variable ordering mismatch}}
#e = #sparse_tensor.encoding<{map = {b, a} (i, j) -> (a = i : dense, b = j : dense)}>

// -----

// expected-error @+1 {{failed to infer lvlToDim from dimToLvl}}
#e = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, i : dense)}>

// -----

// This is valid: a square map may cut a dimension into blocks.
#blocks = #sparse_tensor.encoding<{map = (i, j) -> (i floordiv 2 : dense, i mod 2 : dense)}>
func.func private @f(tensor<4x1xf32, #blocks>)
