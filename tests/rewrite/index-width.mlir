// RUN: mlir-analyzer opt %s --canonicalize | FileCheck %s

// 2^32 is 0 where `index` has 32 bits. Only the sum is right for both widths.
// CHECK-LABEL: @wide_operand
// CHECK: arith.constant 4294967297
// CHECK: affine.apply
// CHECK-NEXT: affine.min
// CHECK-NEXT: affine.delinearize_index
// CHECK-NEXT: shape.div
func.func @wide_operand() -> (index, index, index, index, index) {
  %wide = arith.constant 4294967296 : index
  %three = arith.constant 3 : index
  %sum = affine.apply affine_map<()[s] -> (s + 1)>()[%wide]
  %rest = affine.apply affine_map<()[s] -> (s mod 3)>()[%wide]
  %least = affine.min affine_map<()[s] -> (s, 5)>()[%wide]
  %digits:2 = affine.delinearize_index %wide into (3) : index, index
  %third = shape.div %wide, %three : index, index -> index
  return %sum, %rest, %least, %digits#1, %third : index, index, index, index, index
}

// CHECK-LABEL: @wide_extent
// CHECK: shape.shape_eq
func.func @wide_extent() -> i1 {
  %wide = shape.const_shape [4294967296] : tensor<1xindex>
  %empty = shape.const_shape [0] : tensor<1xindex>
  %same = shape.shape_eq %wide, %empty : tensor<1xindex>, tensor<1xindex>
  return %same : i1
}
