// RUN: mlir-analyzer opt %s --loop-invariant-code-motion | FileCheck %s

// CHECK-LABEL: @each_as_far_as_it_can
// CHECK-NEXT: arith.muli
// CHECK-NEXT: scf.for
// CHECK-NEXT: arith.addi
// CHECK-NEXT: scf.for
// CHECK-NEXT: memref.store
func.func @each_as_far_as_it_can(%n: index, %out: memref<?xindex>) {
  scf.for %i = %n to %n step %n {
    scf.for %j = %n to %n step %n {
      %square = arith.muli %n, %n : index
      %row = arith.addi %square, %i : index
      memref.store %row, %out[%j] : memref<?xindex>
    }
  }
  return
}

// The loop may not run at all, so only the division that is always defined leaves it.
// CHECK-LABEL: @trouble_and_reads_stay
// CHECK: arith.divsi %arg1, %c2_i8
// CHECK-NEXT: affine.for
// CHECK-NEXT: arith.divsi %arg1, %c-1_i8
// CHECK-NEXT: arith.remui
// CHECK-NEXT: memref.load
func.func @trouble_and_reads_stay(%n: index, %x: i8, %cell: memref<i8>) {
  %two = arith.constant 2 : i8
  %minus_one = arith.constant -1 : i8
  affine.for %i = 0 to %n {
    %negated = arith.divsi %x, %minus_one : i8
    %half = arith.divsi %x, %two : i8
    %rest = arith.remui %half, %x : i8
    %old = memref.load %cell[] : memref<i8>
    memref.store %rest, %cell[] : memref<i8>
  }
  return
}

// CHECK-LABEL: @a_divisor_that_is_zero_in_32_bits
// CHECK: affine.for
// CHECK-NEXT: arith.divui
func.func @a_divisor_that_is_zero_in_32_bits(%x: index, %n: index, %cell: memref<index>) {
  %large = arith.constant 4294967296 : index
  affine.for %i = 0 to %n {
    %quotient = arith.divui %x, %large : index
    affine.store %quotient, %cell[] : memref<index>
  }
  return
}
