// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%m: memref<8xindex>) {
  affine.for %i = 0 to 8 {
    %j = affine.load %m[%i] : memref<8xindex>
    // expected-error @+1 {{operand cannot be used as a dimension id}}
    %k = affine.load %m[%j] : memref<8xindex>
  }
  return
}

// -----

// This is valid.
func.func @f(%m: memref<8xindex>, %n: index) {
  affine.for %i = 0 to 8 {
    %twice = arith.addi %n, %n : index
    %j = affine.load %m[%i + symbol(%twice)] : memref<8xindex>
  }
  return
}

// -----

func.func @f(%n: index) {
  affine.for %i = 0 to 8 {
    // expected-error @+1 {{dimensional operand cannot be used as a symbol}}
    %0 = affine.apply affine_map<()[s] -> (s)>()[%i]
  }
  return
}

// -----

func.func @f(%n: index) {
  %0 = affine.apply affine_map<(d) -> (d)>(%n)
  // expected-error @+1 {{should return an index for each basis element and up to one extra index}}
  %1:3 = affine.delinearize_index %n into (4) : index, index, index
  return
}
