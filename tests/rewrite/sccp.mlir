// RUN: mlir-analyzer opt %s --sccp | FileCheck %s

// CHECK-LABEL: @branch_not_taken
// CHECK: return %c5_i8
func.func @branch_not_taken(%x: i8) -> i8 {
  %no = arith.constant false
  %five = arith.constant 5 : i8
  cf.cond_br %no, ^join(%x : i8), ^join(%five : i8)
^join(%result: i8):
  return %result : i8
}

// CHECK-LABEL: @one_carried_value_changes
// CHECK: return %c1, %0#1
func.func @one_carried_value_changes(%n: index) -> (index, index) {
  %one = arith.constant 1 : index
  %r:2 = scf.for %i = %one to %n step %one iter_args(%power = %one, %count = %one) -> (index, index) {
    %square = arith.muli %power, %power : index
    %next = arith.addi %count, %one : index
    scf.yield %square, %next : index, index
  }
  return %r#0, %r#1 : index, index
}

// CHECK-LABEL: @hidden
// CHECK: return %c9_i8
func.func private @hidden(%x: i8) -> i8 {
  %square = arith.muli %x, %x : i8
  return %square : i8
}

// CHECK-LABEL: @visible
// CHECK-NEXT: arith.muli %arg0, %arg0
func.func @visible(%x: i8) -> i8 {
  %square = arith.muli %x, %x : i8
  return %square : i8
}

// CHECK-LABEL: @caller
// CHECK: return %c9_i8, %1
func.func @caller() -> (i8, i8) {
  %three = arith.constant 3 : i8
  %known = call @hidden(%three) : (i8) -> i8
  %unknown = call @visible(%three) : (i8) -> i8
  return %known, %unknown : i8, i8
}
