// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  memref.global "private" constant @a : memref<2xi32> = dense<[1, 2]>
  memref.global @b : memref<f32> = uninitialized
  func.func @f(%arg0: memref<4x8xf32>, %arg1: memref<1xi32>, %arg2: index) {
    memref.prefetch %arg0[%arg2, %arg2], write, locality<1>, instr : memref<4x8xf32>
    %transpose = memref.transpose %arg0 (d0, d1) -> (d1, d0) : memref<4x8xf32> to memref<8x4xf32, strided<[1, 8]>>
    memref.dma_start %arg0[%arg2, %arg2], %arg0[%arg2, %arg2], %arg2, %arg1[%arg2], %arg2, %arg2 : memref<4x8xf32>, memref<4x8xf32>, memref<1xi32>
    %0 = memref.generic_atomic_rmw %arg1[%arg2] : memref<1xi32> {
    ^bb0(%arg3: i32):
      memref.atomic_yield %arg3 : i32
    }
    memref.alloca_scope  {
    }
    %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<4x8xf32> -> memref<f32>, index, index, index, index, index
    return
  }
}
