// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%m: memref<8x8xf32>, %i: i32) {
  // expected-error @+1 {{Expected 2 indices to memref}}
  %0 = amdgpu.raw_buffer_load %m[%i] : memref<8x8xf32>, i32 -> f32
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @+1 {{row_length attribute must either be 16 or 32}}
  %0 = amdgpu.permlane_swap %a 8 : f32
  return
}

// -----

func.func @f(%a: vector<16xi8>, %c: vector<8xf32>) {
  // expected-error @+1 {{expected float sources with float destination}}
  %0 = amdgpu.wmma 16x16x16 %a * %a + %c : vector<16xi8>, vector<16xi8>, vector<8xf32>
  return
}
