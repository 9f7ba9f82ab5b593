// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

#map = affine_map<(d0, d1, d2) -> (d2, d0)>
#map1 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map3 = affine_map<(d0) -> (d0)>
module {
  func.func @f(%arg0: tensor<4x4xi8>, %arg1: tensor<4x4xf32>, %arg2: tensor<4xf32>, %arg3: tensor<1x9x2xf16>, %arg4: tensor<3x2x1xf16>, %arg5: tensor<1x4x1xf32>, %arg6: tensor<4x4xcomplex<f64>>) {
    %0 = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%arg0, %arg0 : tensor<4x4xi8>, tensor<4x4xi8>) outs(%arg1 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %1 = linalg.matmul indexing_maps = [#map, #map1, #map2] ins(%arg1, %arg1 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg1 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %2 = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>} ins(%arg3, %arg4 : tensor<1x9x2xf16>, tensor<3x2x1xf16>) outs(%arg5 : tensor<1x4x1xf32>) -> tensor<1x4x1xf32>
    %3 = linalg.elementwise kind=#linalg.elementwise_kind<reciprocal> ins(%arg2 : tensor<4xf32>) outs(%arg2 : tensor<4xf32>) -> tensor<4xf32>
    %reduced = linalg.reduce { arith.addf } ins(%arg1 : tensor<4x4xf32>) outs(%arg2 : tensor<4xf32>) dimensions = [1] 
    %mapped = linalg.map ins(%arg2 : tensor<4xf32>) outs(%arg2 : tensor<4xf32>)
      (%in: f32, %init: f32) {
        linalg.yield %in : f32
      }
    %transposed = linalg.transpose ins(%arg1 : tensor<4x4xf32>) outs(%arg1 : tensor<4x4xf32>) permutation = [1, 0] 
    %4 = linalg.generic {indexing_maps = [#map3], iterator_types = ["parallel"]} outs(%arg2 : tensor<4xf32>) attrs =  {t.a} {
    ^bb0(%out: f32):
      linalg.yield %out : f32
    } -> tensor<4xf32>
    %5 = linalg.copy ins(%arg0 : tensor<4x4xi8>) outs(%arg6 : tensor<4x4xcomplex<f64>>) -> tensor<4x4xcomplex<f64>>
    return
  }
}
