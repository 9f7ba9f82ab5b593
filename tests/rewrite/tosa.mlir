// RUN: mlir-analyzer opt %s --canonicalize | FileCheck %s
// RUN: mlir-analyzer opt %s --tosa-layerwise-constant-fold | FileCheck %s
// RUN: mlir-analyzer opt %s --tosa-infer-shapes | FileCheck %s --check-prefix=SHAPES

// CHECK-LABEL: @unsigned_with_broadcast
// CHECK-NEXT: dense<[130, 255]> : tensor<2xui8>
// CHECK-NEXT: return
func.func @unsigned_with_broadcast() -> tensor<2xui8> {
  %a = "tosa.const"() <{values = dense<[5, 130]> : tensor<2xui8>}> : () -> tensor<2xui8>
  %b = "tosa.const"() <{values = dense<125> : tensor<1xui8>}> : () -> tensor<1xui8>
  %sum = tosa.add %a, %b : (tensor<2xui8>, tensor<1xui8>) -> tensor<2xui8>
  return %sum : tensor<2xui8>
}

// CHECK-LABEL: @overflow_stays
// CHECK: tosa.reduce_sum
func.func @overflow_stays() -> tensor<1xi8> {
  %a = "tosa.const"() <{values = dense<[70, 60]> : tensor<2xi8>}> : () -> tensor<2xi8>
  %sum = tosa.reduce_sum %a {axis = 0 : i32} : (tensor<2xi8>) -> tensor<1xi8>
  return %sum : tensor<1xi8>
}

// CHECK-LABEL: @shared_constant_is_not_copied
// CHECK: tosa.reverse
func.func @shared_constant_is_not_copied() -> (tensor<2xi32>, tensor<2xi32>) {
  %a = "tosa.const"() <{values = dense<[1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %b = tosa.reverse %a {axis = 0 : i32} : (tensor<2xi32>) -> tensor<2xi32>
  return %a, %b : tensor<2xi32>, tensor<2xi32>
}

// CHECK-LABEL: @adding_zero_changes_negative_zero
// CHECK: tosa.add
func.func @adding_zero_changes_negative_zero(%x: tensor<2xf32>) -> tensor<2xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %sum = tosa.add %x, %zero : (tensor<2xf32>, tensor<1xf32>) -> tensor<2xf32>
  return %sum : tensor<2xf32>
}

// SHAPES-LABEL: @vague_results
// SHAPES-NEXT: tosa.logical_and {{.*}} -> tensor<3x?xi1>
// SHAPES-NEXT: tosa.reverse {{.*}} : (tensor<3x?xi1>) -> tensor<3x?xi1>
// SHAPES-NEXT: tensor.cast {{.*}} to tensor<*xi1>
func.func @vague_results(%a: tensor<3x1xi1>, %b: tensor<1x?xi1>) -> tensor<*xi1> {
  %both = tosa.logical_and %a, %b : (tensor<3x1xi1>, tensor<1x?xi1>) -> tensor<*xi1>
  %flipped = tosa.reverse %both {axis = 0 : i32} : (tensor<*xi1>) -> tensor<*xi1>
  return %flipped : tensor<*xi1>
}

// CHECK-LABEL: @narrow_negation_saturates
// CHECK-NEXT: dense<[127, -5]>
func.func @narrow_negation_saturates() -> tensor<2xi8> {
  %x = "tosa.const"() <{values = dense<[-128, 5]> : tensor<2xi8>}> : () -> tensor<2xi8>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %negated = tosa.negate %x, %zero, %zero : (tensor<2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  return %negated : tensor<2xi8>
}

// CHECK-LABEL: @finite_padding_can_win
// CHECK: tosa.pad
func.func @finite_padding_can_win(%x: tensor<1x1x1x1xf16>) -> tensor<1x1x1x1xf16> {
  %least = "tosa.const"() <{values = dense<-65504.0> : tensor<1xf16>}> : () -> tensor<1xf16>
  %amounts = tosa.const_shape {values = dense<[0, 0, 1, 0, 0, 0, 0, 0]> : tensor<8xindex>} : () -> !tosa.shape<8>
  %padded = tosa.pad %x, %amounts, %least : (tensor<1x1x1x1xf16>, !tosa.shape<8>, tensor<1xf16>) -> tensor<1x2x1x1xf16>
  %pooled = tosa.max_pool2d %padded {kernel = array<i64: 2, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x2x1x1xf16>) -> tensor<1x1x1x1xf16>
  return %pooled : tensor<1x1x1x1xf16>
}
