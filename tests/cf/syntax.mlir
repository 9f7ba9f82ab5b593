// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  func.func @f(%arg0: i8) {
    cf.switch %arg0 : i8, [
      default: ^bb1(%arg0 : i8),
      1: ^bb2,
      255: ^bb1(%arg0 : i8)
    ]
  ^bb1(%0: i8):  // 2 preds: ^bb0, ^bb0
    cf.switch %0 : i8, [
      default: ^bb2]
  ^bb2:  // 2 preds: ^bb0, ^bb1
    return
  }
}
