// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  func.func @f(%arg0: index) {
    %idx12 = index.constant 12
    %true = index.bool.constant true
    %0 = index.ceildivs %arg0, %idx12
    %1 = index.cmp ule(%0, %arg0)
    %2 = index.castu %0 : index to i16
    %3 = index.sizeof
    return
  }
}
