// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --canonicalize | FileCheck %s

// An unknown op keeps its text, with its values, aliases and regions up to date.
// CHECK-LABEL: func.func @kept
//       CHECK:   %[[R:.*]] = npu.while (%[[I:.*]] = %arg0) by 4 : i32 {
//  CHECK-NEXT:     npu.continue %[[I]]
//  CHECK-NEXT:   } do {
//  CHECK-NEXT:     npu.yield %[[I]]
//  CHECK-NEXT:   }
//  CHECK-NEXT:   return %[[R]]
!word = i32
func.func @kept(%x: i32) -> i32 {
  %same = arith.andi %x, %x : i32
  %r = npu.while (%i = %same) by 4 : !word {
    npu.continue %i
  } do {
    npu.yield %i
  }
  return %r : i32
}
