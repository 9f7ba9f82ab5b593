// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --canonicalize | FileCheck %s

// CHECK-LABEL: @wraps_at_any_width
// CHECK-DAG: arith.constant -4 : i3
// CHECK-DAG: arith.constant 36893488147419103232 : i128
func.func @wraps_at_any_width() -> (i3, i128) {
  %two = arith.constant 2 : i3
  %big = arith.constant 18446744073709551616 : i128
  %narrow = arith.muli %two, %two : i3
  %wide = arith.addi %big, %big : i128
  return %narrow, %wide : i3, i128
}

// CHECK-LABEL: @trouble_stays
// CHECK: arith.divui
// CHECK: arith.shli
// CHECK: arith.addi
func.func @trouble_stays() -> (i8, i8, i8) {
  %zero = arith.constant 0 : i8
  %ninety = arith.constant 90 : i8
  %quotient = arith.divui %ninety, %zero : i8
  %shifted = arith.shli %zero, %ninety : i8
  %sum = arith.addi %ninety, %ninety overflow<nsw> : i8
  return %quotient, %shifted, %sum : i8, i8, i8
}

// CHECK-LABEL: @index_width_decides
// CHECK: arith.shrui
func.func @index_width_decides() -> index {
  %all = arith.constant -1 : index
  %one = arith.constant 1 : index
  %half = arith.shrui %all, %one : index
  return %half : index
}

// CHECK-LABEL: @merged_constants_keep_true_flags
// CHECK: arith.addi %arg0, %c7_i8 overflow<nsw> : i8
// CHECK: arith.addi %arg0, %c-126_i8 : i8
func.func @merged_constants_keep_true_flags(%x: i8) -> (i8, i8) {
  %three = arith.constant 3 : i8
  %four = arith.constant 4 : i8
  %most = arith.constant 127 : i8
  %first = arith.addi %x, %three overflow<nsw> : i8
  %small = arith.addi %first, %four overflow<nsw> : i8
  %large = arith.addi %first, %most overflow<nsw> : i8
  return %small, %large : i8, i8
}

// CHECK-LABEL: @min_max_laws
// CHECK-NEXT: %0 = arith.maxnumf %arg2, %arg3
// CHECK-NEXT: %1 = arith.minnumf %0, %arg3
// CHECK-NEXT: return %arg1, %0, %1
func.func @min_max_laws(%a: vector<2xi8>, %b: vector<2xi8>, %x: f16, %y: f16) -> (vector<2xi8>, f16, f16) {
  %low = arith.minui %a, %b : vector<2xi8>
  %absorbed = arith.maxui %b, %low : vector<2xi8>
  %high = arith.maxnumf %x, %y : f16
  %again = arith.maxnumf %y, %high : f16
  %kept = arith.minnumf %high, %y : f16
  return %absorbed, %again, %kept : vector<2xi8>, f16, f16
}

// CHECK-LABEL: @narrow_floats
// CHECK-DAG: arith.constant 6.000000e+00 : f4E2M1FN
// CHECK-DAG: arith.constant 3.000000e+00 : f64
func.func @narrow_floats() -> (f4E2M1FN, f64) {
  %four = arith.constant 4.0 : f4E2M1FN
  %saturated = arith.addf %four, %four : f4E2M1FN
  %nine = arith.constant 9.0 : f64
  %root = math.sqrt %nine : f64
  return %saturated, %root : f4E2M1FN, f64
}

// CHECK-LABEL: @index_dialect
// CHECK-NEXT: index.constant 12
// CHECK-NEXT: index.mul %arg0, %idx12
func.func @index_dialect(%x: index) -> index {
  %three = index.constant 3
  %four = index.constant 4
  %triple = index.mul %three, %x
  %result = index.mul %triple, %four
  return %result : index
}

// CHECK-LABEL: @complex_parts
// CHECK-NEXT: arith.negf %arg1
func.func @complex_parts(%re: f32, %im: f32) -> f32 {
  %z = complex.create %re, %im : complex<f32>
  %negated = complex.neg %z : complex<f32>
  %part = complex.im %negated : complex<f32>
  return %part : f32
}

// CHECK-LABEL: @a_scale_has_no_negative
// CHECK: arith.negf
func.func @a_scale_has_no_negative() -> f8E8M0FNU {
  %two = arith.constant 2.0 : f8E8M0FNU
  %negated = arith.negf %two : f8E8M0FNU
  return %negated : f8E8M0FNU
}
