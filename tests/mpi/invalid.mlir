// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%n: i32, %c: !mpi.comm) {
  // expected-error @+1 {{invalid kind of type specified}}
  mpi.send(%n, %n, %n, %c) : i32, i32, i32
  return
}
