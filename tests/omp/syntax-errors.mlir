// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error@+1 {{custom op 'omp.critical.declare' eager is not a valid hint}}
  omp.critical.declare @c hint(eager)
  return
}
