// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error@+1 {{custom op 'tosa.maximum' invalid nan_mode value: SKIP}}
  %0 = tosa.maximum %i, %i {nan_mode = SKIP} : (index, index) -> index
  return
}
