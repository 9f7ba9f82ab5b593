// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// expected-error@+1 {{custom op 'gpu.func' gpu.func requires named arguments}}
gpu.module @m { gpu.func @f(i32) {} }

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error@+1 {{custom op 'gpu.all_reduce' invalid op kind}}
  %0 = gpu.all_reduce sum %i {} : (index) -> index
  return
}
