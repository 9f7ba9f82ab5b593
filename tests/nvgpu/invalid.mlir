// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%m: memref<8x8xf16>, %i: index) {
  // expected-error @+1 {{expected nvgpu.ldmatrix srcMemref must have a memory space attribute of IntegerAttr(3) or gpu::AddressSpaceAttr(Workgroup)}}
  %0 = nvgpu.ldmatrix %m[%i, %i] {transpose = false, numTiles = 1 : i32} : memref<8x8xf16> -> vector<1x2xf16>
  return
}

// -----

!map = !nvgpu.tensormap.descriptor<tensor = memref<8x8xf32, 3>, swizzle = swizzle_64b, l2promo = none, oob = zero, interleave = none>
func.func @f(%m: memref<*xf32>, %n: index) {
  // expected-error @+1 {{must have last dimension of 64 bytes but it is 32 bytes}}
  %0 = nvgpu.tma.create.descriptor %m box[%n, %n] : memref<*xf32> -> !map
  return
}
