// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  func.func @f(%arg0: vector<[16]xi8>, %arg1: vector<[4]xi32>, %arg2: vector<[4]xi1>) {
    %0 = arm_sve.sdot %arg1, %arg0, %arg0 : vector<[16]xi8> to vector<[4]xi32>
    %1 = arm_sve.masked.addi %arg2, %0, %arg1 : vector<[4]xi1>, vector<[4]xi32>
    %2 = arm_sve.convert_to_svbool %arg2 : vector<[4]xi1>
    %resultV1, %resultV2 = arm_sve.zip.x2 %0, %1 : vector<[4]xi32>
    return
  }
}
