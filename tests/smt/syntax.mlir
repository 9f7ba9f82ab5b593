// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  func.func @f() {
    %c-56_bv8 = smt.bv.constant #smt.bv<-56> : !smt.bv<8>
    %0 = smt.bv.repeat 2 times %c-56_bv8 : !smt.bv<8>
    %1 = smt.bv.concat %c-56_bv8, %0 : !smt.bv<8>, !smt.bv<16>
    %c-12 = smt.int.constant -12
    %2 = smt.distinct %c-12, %c-12 : !smt.int
    %g = smt.declare_fun "g" : !smt.func<(!smt.int) !smt.bool>
    %3 = smt.apply_func %g(%c-12) : !smt.func<(!smt.int) !smt.bool>
    return
  }
}
