// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%m: memref<8x8xf32>, %i: i32) {
  // expected-error @+1 {{Expected 2 indices to memref}}
  %0 = amdgpu.raw_buffer_load %m[%i] : memref<8x8xf32>, i32 -> f32
  return
}
