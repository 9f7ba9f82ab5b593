// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  func.func @f(%arg0: vector<8xf32>, %arg1: vector<16xi1>, %arg2: vector<16xf32>) {
    %0 = x86vector.avx.rsqrt %arg0 : vector<8xf32>
    %1 = x86vector.avx.intr.dot %arg0, %0 : vector<8xf32>
    %2 = x86vector.avx512.mask.compress %arg1, %arg2, %arg2 : vector<16xf32>, vector<16xf32>
    return
  }
}
