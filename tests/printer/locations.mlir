// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --mlir-print-debuginfo | FileCheck %s

// An argument may have a dialect's location.
// CHECK: func.func @placed(%arg0: i32 loc(#npu.place<1>))
func.func @placed(%x: i32 loc(#npu.place<1>)) {
  return
}

// The location of a masked op is not shown, yet it has an alias.
func.func @masked(%mask: vector<2xi1>, %v: vector<2xi32>) -> i32 {
  %sum = vector.mask %mask { vector.reduction <add>, %v : vector<2xi32> into i32 } : vector<2xi1> -> i32
  // CHECK: = loc("{{.*}}":11:30)
  return %sum : i32
}
