// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%k: vector<16xi1>, %w: vector<16xf32>) {
  // expected-error @+1 {{cannot use both src and constant_src}}
  %0 = x86vector.avx512.mask.compress %k, %w, %w {constant_src = dense<0.0> : vector<16xf32>} : vector<16xf32>, vector<16xf32>
  return
}
