// RUN: mlir-analyzer opt %s --cse | FileCheck %s

// CHECK-LABEL: @commuted
// CHECK-NEXT: %0 = arith.addi
// CHECK-NEXT: %1 = arith.subi %arg0, %arg1
// CHECK-NEXT: %2 = arith.subi %arg1, %arg0
// CHECK-NEXT: return %0, %0, %1, %2
func.func @commuted(%a: i8, %b: i8) -> (i8, i8, i8, i8) {
  %sum = arith.addi %a, %b : i8
  %same = arith.addi %b, %a : i8
  %up = arith.subi %a, %b : i8
  %down = arith.subi %b, %a : i8
  return %sum, %same, %up, %down : i8, i8, i8, i8
}

// CHECK-LABEL: @flags_differ
// CHECK: return %0, %1
func.func @flags_differ(%a: i8) -> (i8, i8) {
  %promised = arith.addi %a, %a overflow<nsw> : i8
  %wrapping = arith.addi %a, %a : i8
  return %promised, %wrapping : i8, i8
}

// CHECK-LABEL: @a_write_parts_reads
// CHECK: return %0, %0, %1
func.func @a_write_parts_reads(%cell: memref<i8>, %other: memref<i8>, %x: i8) -> (i8, i8, i8) {
  %first = memref.load %cell[] : memref<i8>
  %second = memref.load %cell[] : memref<i8>
  memref.store %x, %other[] : memref<i8>
  %third = memref.load %cell[] : memref<i8>
  return %first, %second, %third : i8, i8, i8
}

// CHECK-LABEL: @allocations_stay_apart
// CHECK-COUNT-2: memref.alloc
func.func @allocations_stay_apart() -> (memref<i8>, memref<i8>) {
  %a = memref.alloc() : memref<i8>
  %b = memref.alloc() : memref<i8>
  return %a, %b : memref<i8>, memref<i8>
}

// CHECK-LABEL: @only_dominators_are_reused
// CHECK: ^bb1:
// CHECK-NEXT: %1 = arith.xori %0, %arg1
// CHECK: ^bb2:
// CHECK-NEXT: %2 = arith.xori %0, %arg1
func.func @only_dominators_are_reused(%flag: i1, %a: i8) -> i8 {
  %square = arith.muli %a, %a : i8
  cf.cond_br %flag, ^left, ^right
^left:
  %again = arith.muli %a, %a : i8
  %x = arith.xori %again, %a : i8
  return %x : i8
^right:
  %y = arith.xori %square, %a : i8
  return %y : i8
}

// CHECK-LABEL: @a_mask_changes_the_meaning
// CHECK: vector.mask %arg1 { vector.reduction
func.func @a_mask_changes_the_meaning(%v: vector<4xi8>, %mask: vector<4xi1>) -> (i8, i8) {
  %all = vector.reduction <add>, %v : vector<4xi8> into i8
  %some = vector.mask %mask { vector.reduction <add>, %v : vector<4xi8> into i8 } : vector<4xi1> -> i8
  return %all, %some : i8, i8
}

// CHECK-LABEL: @each_loop_has_its_own_index
// CHECK: %[[OUTER:.*]] = linalg.index 0
// CHECK: %[[INNER:.*]] = linalg.index 0
// CHECK-NEXT: arith.subi %[[OUTER]], %[[INNER]]
func.func @each_loop_has_its_own_index(%t: tensor<4xindex>) -> tensor<4xindex> {
  %rows = linalg.map outs(%t : tensor<4xindex>) (%at: index) {
    %i = linalg.index 0 : index
    %row = linalg.map outs(%t : tensor<4xindex>) (%unused: index) {
      %j = linalg.index 0 : index
      %distance = arith.subi %i, %j : index
      linalg.yield %distance : index
    }
    %element = tensor.extract %row[%at] : tensor<4xindex>
    linalg.yield %element : index
  }
  return %rows : tensor<4xindex>
}
