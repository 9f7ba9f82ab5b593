// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  func.func @f(%arg0: f32, %arg1: vector<2xf64>, %arg2: i32) {
    %0 = math.exp %arg0 fastmath<nnan,ninf> : f32
    %1 = math.fma %arg1, %arg1, %arg1 : vector<2xf64>
    %2 = math.fpowi %arg0, %arg2 : f32, i32
    %3 = math.isnan %arg1 : vector<2xf64>
    %4 = math.ctpop %arg2 : i32
    return
  }
}
