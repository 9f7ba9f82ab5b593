// RUN: mlir-analyzer opt %s --symbol-dce | FileCheck %s

// CHECK: module
// CHECK-NEXT: memref.global "private" @table
// CHECK-NEXT: func.func private @called
// CHECK: func.func private @named_in_an_attribute
// CHECK-NEXT: func.func @main
// CHECK: module @inner
// CHECK-NEXT: func.func @exported
// CHECK-NOT: func.func
memref.global "private" @table : memref<2xi8>
memref.global "private" @unread : memref<2xi8>
func.func private @called() {
  %table = memref.get_global @table : memref<2xi8>
  return
}
func.func private @named_in_an_attribute()
func.func private @ping() {
  call @pong() : () -> ()
  return
}
func.func private @pong() {
  call @ping() : () -> ()
  return
}
func.func @main() attributes {hooks = [{on_exit = @named_in_an_attribute}]} {
  call @called() : () -> ()
  return
}
module @inner {
  func.func @exported() {
    return
  }
  func.func private @called()
}
