// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  func.func @f(%arg0: i1, %arg1: vector<2xi1>, %arg2: vector<2xf32>) {
    %c-3_i8 = arith.constant -3 : i8
    %true = arith.constant true
    %c4 = arith.constant 4 : index
    %vscale = vector.vscale
    %c4_vscale = arith.muli %c4, %vscale overflow<nsw> : index
    %0 = arith.select %arg0, %arg2, %arg2 : vector<2xf32>
    %1 = arith.select %arg1, %arg2, %arg2 {t.a} : vector<2xi1>, vector<2xf32>
    %idx9 = index.constant 9
    %false = index.bool.constant false
    return
  }
}
