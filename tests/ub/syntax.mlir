// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  func.func @f() {
    %0 = ub.poison : vector<2xi8>
    %1 = ub.poison : index
    return
  }
}
