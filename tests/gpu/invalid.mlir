// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%a: f32) {
  // expected-error @+1 {{`xor` reduction operation is not compatible with type 'f32'}}
  %0 = gpu.subgroup_reduce xor %a : (f32) -> f32
  return
}

// -----

func.func @f(%a: memref<2xi8>, %b: memref<3xi8>) {
  // expected-error @+1 {{arguments have incompatible shape}}
  gpu.memcpy %a, %b : memref<2xi8>, memref<3xi8>
  return
}

// -----

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @plain() {
      gpu.return
    }
  }
  func.func @host(%n: index) {
    // expected-error @+1 {{kernel function is missing the 'gpu.kernel' attribute}}
    gpu.launch_func @kernels::@plain blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

func.func @f() {
  // expected-error @+1 {{needs to be named when marked 'async'}}
  gpu.wait async
  return
}

// -----

// expected-error @+1 {{array of GPU target attributes}}
gpu.module @kernels ["sm_90"] {}

// -----

// expected-error @+1 {{the target attribute must implement or promise}}
gpu.binary @kernels [#gpu.object<7, "">]

// -----

// These are valid: sizes are unsigned.
func.func @f(%x: f32) {
  %0 = gpu.subgroup_reduce add %x cluster(size = 2147483648) : (f32) -> f32
  %1:2 = gpu.rotate %x, 1, 2147483648 : f32
  return
}
