// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%n: index) {
  // expected-error @+1 {{expects parent op to be a loop wrapper}}
  omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
    omp.yield
  }
  return
}

// -----

func.func @f(%m: memref<i32>) {
  // expected-error @+1 {{read and write must not be to the same location for atomic reads}}
  omp.atomic.read %m = %m : memref<i32>, memref<i32>, i32
  return
}

// -----

func.func @f(%n: index) {
  omp.task {
    // expected-error @+1 {{cancel parallel must appear inside a parallel region}}
    omp.cancel cancellation_construct_type(parallel)
    omp.terminator
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{expected symbol reference @lock to point to a critical declaration}}
  omp.critical(@lock) {
    omp.terminator
  }
  return
}
