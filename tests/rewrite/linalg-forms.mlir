// RUN: mlir-analyzer opt %s --linalg-specialize-generic-ops | FileCheck %s --check-prefix=NAMED
// RUN: mlir-analyzer opt %s --linalg-morph-ops=generic-to-category | FileCheck %s --check-prefix=CATEGORY
// RUN: mlir-analyzer opt %s --linalg-specialize-generic-ops --linalg-generalize-named-ops | FileCheck %s --check-prefix=GENERIC

// GENERIC-COUNT-5: linalg.generic

#same = affine_map<(i) -> (i)>

// NAMED-LABEL: @operands_follow_the_body
// NAMED: linalg.div_unsigned ins(%arg1, %arg0
// CATEGORY-LABEL: @operands_follow_the_body
// CATEGORY: kind=#linalg.elementwise_kind<div_unsigned> ins(%arg1, %arg0
func.func @operands_follow_the_body(%a: memref<3xi8>, %b: memref<3xi8>, %c: memref<3xi8>) {
  linalg.generic {indexing_maps = [#same, #same, #same], iterator_types = ["parallel"]}
      ins(%a, %b : memref<3xi8>, memref<3xi8>) outs(%c : memref<3xi8>) {
  ^bb0(%x: i8, %y: i8, %old: i8):
    %q = arith.divui %y, %x : i8
    linalg.yield %q : i8
  }
  return
}

// NAMED-LABEL: @no_named_form
// NAMED: linalg.generic
// CATEGORY-LABEL: @no_named_form
// CATEGORY: kind=#linalg.elementwise_kind<cos> indexing_maps
func.func @no_named_form(%a: memref<f32>, %c: memref<3xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> ()>, #same], iterator_types = ["parallel"]}
      ins(%a : memref<f32>) outs(%c : memref<3xf32>) {
  ^bb0(%x: f32, %old: f32):
    %y = math.cos %x : f32
    linalg.yield %y : f32
  }
  return
}

// NAMED-LABEL: @flags_have_no_place_in_a_named_op
// NAMED: math.exp {{.*}} fastmath<afn>
func.func @flags_have_no_place_in_a_named_op(%a: memref<3xf32>, %c: memref<3xf32>) {
  linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
      ins(%a : memref<3xf32>) outs(%c : memref<3xf32>) {
  ^bb0(%x: f32, %old: f32):
    %y = math.exp %x fastmath<afn> : f32
    linalg.yield %y : f32
  }
  return
}

// NAMED-LABEL: @unsigned_transposed_product
// NAMED: linalg.matmul indexing_maps = {{.*}}cast_unsigned
func.func @unsigned_transposed_product(%a: memref<5x2xi8>, %b: memref<5x3xi8>, %c: memref<2x3xi32>) {
  linalg.generic {indexing_maps = [affine_map<(k, m, n) -> (k, m)>, affine_map<(k, m, n) -> (k, n)>,
                                   affine_map<(k, m, n) -> (m, n)>],
                  iterator_types = ["reduction", "parallel", "parallel"]}
      ins(%a, %b : memref<5x2xi8>, memref<5x3xi8>) outs(%c : memref<2x3xi32>) {
  ^bb0(%x: i8, %y: i8, %sum: i32):
    %wx = arith.extui %x : i8 to i32
    %wy = arith.extui %y : i8 to i32
    %product = arith.muli %wy, %wx : i32
    %next = arith.addi %product, %sum : i32
    linalg.yield %next : i32
  }
  return
}

// NAMED-LABEL: @strided_pooling
// NAMED: linalg.pooling_nwc_min {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
func.func @strided_pooling(%a: memref<1x8x4xf32>, %window: memref<2xf32>, %c: memref<1x3x4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(n, w, c, k) -> (n, k * 3 + w * 2, c)>, affine_map<(n, w, c, k) -> (k)>,
                                   affine_map<(n, w, c, k) -> (n, w, c)>],
                  iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
      ins(%a, %window : memref<1x8x4xf32>, memref<2xf32>) outs(%c : memref<1x3x4xf32>) {
  ^bb0(%x: f32, %unused: f32, %least: f32):
    %next = arith.minimumf %least, %x : f32
    linalg.yield %next : f32
  }
  return
}
