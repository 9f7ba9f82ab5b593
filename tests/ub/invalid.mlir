// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @+1 {{invalid kind of attribute specified}}
  %0 = ub.poison <1> : i32
  return
}
