// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%a: vector<8x16xf16>) {
  // expected-error @+1 {{K-dimension mismatch.}}
  %0 = xegpu.dpas %a, %a : vector<8x16xf16>, vector<8x16xf16> -> vector<8x16xf32>
  return
}

// -----

func.func @f(%m: memref<16xf32, 3>) {
  // expected-error @+1 {{Memory space mismatch. Source: 3, TensorDesc: 0}}
  %0 = xegpu.create_nd_tdesc %m : memref<16xf32, 3> -> !xegpu.tensor_desc<16xf32>
  return
}
