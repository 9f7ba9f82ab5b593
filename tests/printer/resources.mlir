// RUN: mlir-analyzer opt %s --allow-unregistered-dialect | FileCheck %s

// A blob stays if anything names it, even text that is not understood. Resources of other owners always stay.
//      CHECK: dialect_resources: {
// CHECK-NEXT:   builtin: {
// CHECK-NEXT:     weights: "0x0400000001000000",
// CHECK-NEXT:     "the bias": "0x0400000002000000"
// CHECK-NEXT:   },
// CHECK-NEXT:   npu: {
// CHECK-NEXT:     table: "abc"
// CHECK-NEXT:   }
// CHECK-NEXT: },
// CHECK-NEXT: external_resources: {
// CHECK-NEXT:   mlir_reproducer: {
// CHECK-NEXT:     pipeline: "builtin.module(cse)",
// CHECK-NEXT:     disable_threading: true
// CHECK-NEXT:   }
// CHECK-NEXT: }
%0 = npu.literal(dense_resource<weights> : tensor<1xi32>) : !npu.tensor
"npu.add"() {bias = #npu.packed<dense_resource<"the bias"> : tensor<1xi32>>} : () -> ()

{-#
  external_resources: { mlir_reproducer: { pipeline: "builtin.module(cse)", disable_threading: true } },
  dialect_resources: {
    npu: { table: "abc" },
    builtin: { unused: "0x0400000003000000", "the bias": "0x0400000002000000", weights: "0x0400000001000000" }
  }
#-}
