// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

#map = affine_map<(d0, d1) -> (d1, d0)>
#map1 = affine_map<(d0) -> (d0)>
#map2 = affine_map<(d0) -> ()>
module {
  func.func @f(%arg0: memref<?x?xf32>, %arg1: index, %arg2: f32, %arg3: vector<2x4xi1>, %arg4: vector<4xf32>, %arg5: vector<4xi1>) {
    %0 = vector.transfer_read %arg0[%arg1, %arg1], %arg2, %arg3 {in_bounds = [true, false], permutation_map = #map} : memref<?x?xf32>, vector<4x2xf32>
    vector.transfer_write %arg4, %arg0[%arg1, %arg1] : vector<4xf32>, memref<?x?xf32>
    %1 = vector.outerproduct %arg4, %arg2, %arg4 {kind = #vector.kind<add>} : vector<4xf32>, f32
    %2 = vector.mask %arg5 { vector.reduction <add>, %arg4 : vector<4xf32> into f32 } : vector<4xi1> -> f32
    %3 = vector.contract {indexing_maps = [#map1, #map1, #map2], iterator_types = ["reduction"], kind = #vector.kind<add>} %arg4, %arg4, %arg2 : vector<4xf32>, vector<4xf32> into f32
    return
  }
}
