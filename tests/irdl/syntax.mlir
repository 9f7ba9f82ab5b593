// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  irdl.dialect @d {
    irdl.type @empty 
    irdl.operation @op {
      %0 = irdl.any
      irdl.operands(a: %0, b: variadic %0)
      irdl.attributes {"k" = %0}
    }
  }
}
