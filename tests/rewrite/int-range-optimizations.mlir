// RUN: mlir-analyzer opt %s --int-range-optimizations | FileCheck %s

// CHECK-LABEL: @remainder_is_small
// CHECK-NEXT: arith.constant 0
// CHECK-NEXT: return
func.func @remainder_is_small(%x: i32) -> i32 {
  %eight = arith.constant 8 : i32
  %rest = arith.remui %x, %eight : i32
  %none = arith.divui %rest, %eight : i32
  return %none : i32
}

// CHECK-LABEL: @last_step_stops_short
// CHECK: cf.assert %true
func.func @last_step_stops_short() {
  %zero = arith.constant 0 : index
  %four = arith.constant 4 : index
  %nine = arith.constant 9 : index
  %twelve = arith.constant 12 : index
  scf.for %i = %zero to %twelve step %four {
    %inside = arith.cmpi slt, %i, %nine : index
    cf.assert %inside, "in bounds"
  }
  return
}

// CHECK-LABEL: @a_sum_may_wrap
// CHECK: arith.cmpi
func.func @a_sum_may_wrap(%x: i8) -> i1 {
  %one = arith.constant 1 : i8
  %positive = arith.maxsi %x, %one : i8
  %next = arith.addi %positive, %one : i8
  %holds = arith.cmpi sgt, %next, %one : i8
  return %holds : i1
}

// CHECK-LABEL: @index_width_decides
// CHECK: arith.cmpi
func.func @index_width_decides(%x: i32) -> i1 {
  %zero = arith.constant 0 : index
  %size = arith.index_castui %x : i32 to index
  %holds = arith.cmpi sge, %size, %zero : index
  return %holds : i1
}
