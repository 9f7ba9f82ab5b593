// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  func.func @f(%arg0: vector<8xi8>, %arg1: vector<2xi32>) {
    %0 = arm_neon.intr.smull %arg0, %arg0 : vector<8xi8> to vector<8xi16>
    %1 = arm_neon.intr.sdot %arg1, %arg0, %arg0 : vector<8xi8>, vector<8xi8> to vector<2xi32>
    return
  }
}
