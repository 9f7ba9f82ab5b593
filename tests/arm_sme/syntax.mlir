// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  func.func @f(%arg0: vector<[4]xf32>, %arg1: vector<[8]xf16>, %arg2: memref<?x?xf32>, %arg3: index) {
    %0 = arm_sme.zero : vector<[4]x[4]xf32>
    %1 = arm_sme.outerproduct %arg0, %arg0 kind<sub> acc(%0) : vector<[4]xf32>, vector<[4]xf32>
    %2 = arm_sme.fmopa_2way %arg1, %arg1 acc(%1) : vector<[8]xf16>, vector<[8]xf16> into vector<[4]x[4]xf32>
    arm_sme.tile_store %2, %arg2[%arg3, %arg3] layout<vertical> : memref<?x?xf32>, vector<[4]x[4]xf32>
    return
  }
}
