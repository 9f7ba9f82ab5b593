// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

#map = affine_map<()[s0] -> (0, s0)>
#map1 = affine_map<(d0)[s0] -> (d0, s0)>
#set = affine_set<(d0) : (d0 - 1 >= 0)>
module {
  func.func @f(%arg0: memref<8xf32>, %arg1: memref<1xi32>, %arg2: index, %arg3: f32) {
    %0 = affine.for %arg4 = max #map()[%arg2] to %arg2 step 2 iter_args(%arg5 = %arg3) -> (f32) {
      %2 = affine.load %arg0[%arg4 * 2 + symbol(%arg2) - %arg4] : memref<8xf32>
      %3 = affine.min #map1(%arg4)[%arg2]
      affine.if #set(%arg4) {
        affine.store %2, %arg0[%arg4 mod 8] : memref<8xf32>
      }
      affine.prefetch %arg0[%arg4], read, locality<3>, data : memref<8xf32>
      affine.dma_start %arg0[%arg4], %arg0[0], %arg1[0], %arg2 : memref<8xf32>, memref<8xf32>, memref<1xi32>
      affine.dma_wait %arg1[0], %arg2 : memref<1xi32>
      affine.yield %2 : f32
    }
    %1 = affine.parallel (%arg4, %arg5) = (0, max(1, symbol(%arg2))) to (symbol(%arg2), 8) step (1, 2) reduce ("addf") -> (f32) {
      %2 = affine.vector_load %arg0[%arg4] : memref<8xf32>, vector<2xf32>
      affine.yield %arg3 : f32
    }
    return
  }
}
