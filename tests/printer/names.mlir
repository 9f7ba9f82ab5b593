// RUN: mlir-analyzer opt %s --allow-unregistered-dialect | FileCheck %s
// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC
// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --mlir-print-op-generic | mlir-analyzer opt --allow-unregistered-dialect | FileCheck %s

// Hints are made unique, results share a number, and blocks list their predecessors.
// CHECK-LABEL: func.func @first(%arg0: i1)
// CHECK-NEXT: %c3_i8 = arith.constant 3 : i8
// CHECK-NEXT: %c3_i8_0 = arith.constant 3 : i8
// CHECK-NEXT: %0:2 = "probe.pair"()
// CHECK-NEXT: cf.cond_br %arg0, ^bb1(%0#1 : i8), ^bb1(%c3_i8_0 : i8)
// CHECK-NEXT: ^bb1(%1: i8):  // 2 preds: ^bb0, ^bb0
// CHECK: ^bb2:  // no predecessors
// The generic form numbers on across functions, from the last one.
// GENERIC: ^bb0(%arg1: i1):
// GENERIC-NEXT: %1 = "arith.constant"() <{value = 3 : i8}>
func.func @first(%flag: i1) {
  %a = arith.constant 3 : i8
  %b = arith.constant 3 : i8
  %left, %right = "probe.pair"() : () -> (i8, i8)
  cf.cond_br %flag, ^join(%right : i8), ^join(%b : i8)
^join(%picked: i8):
  return
^orphan:
  return
}

// A default is left out of the custom form, and shown in the generic one.
// CHECK-LABEL: func.func @second(%arg0: f32)
// CHECK-NEXT: %0 = arith.cmpf ult, %arg0, %arg0 {note} : f32
// GENERIC: <{fastmath = #arith.fastmath<none>, predicate = 11 : i64}> {note} : (f32, f32) -> i1
func.func @second(%x: f32) {
  %less = arith.cmpf "ult", %x, %x fastmath<none> {note} : f32
  return
}
