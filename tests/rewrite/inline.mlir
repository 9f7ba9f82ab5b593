// RUN: mlir-analyzer opt %s --split-input-file --inline | FileCheck %s

// CHECK-NOT: @double
// CHECK-LABEL: @through_two_levels
// CHECK-NEXT: arith.constant 12
// CHECK-NEXT: return
func.func private @double(%x: i8) -> i8 {
  %twice = arith.addi %x, %x : i8
  return %twice : i8
}
func.func private @double_twice(%x: i8) -> i8 {
  %once = call @double(%x) : (i8) -> i8
  %again = call @double(%once) : (i8) -> i8
  return %again : i8
}
func.func @through_two_levels() -> i8 {
  %three = arith.constant 3 : i8
  %result = call @double_twice(%three) : (i8) -> i8
  return %result : i8
}

// -----

// Blocks fit into a function, but not into a loop's body.
// CHECK-LABEL: @several_blocks
// CHECK-NEXT: cf.cond_br
// CHECK: affine.for
// CHECK-NEXT: func.call @maybe_log
func.func @several_blocks(%flag: i1) {
  call @maybe_log(%flag) : (i1) -> ()
  affine.for %i = 0 to 8 {
    func.call @maybe_log(%flag) : (i1) -> ()
  }
  return
}
func.func private @log()
func.func private @maybe_log(%flag: i1) {
  cf.cond_br %flag, ^log, ^done
^log:
  call @log() : () -> ()
  return
^done:
  return
}

// -----

// CHECK-LABEL: @calls_that_stay
// CHECK-NEXT: call @endless
// CHECK-NEXT: call @marked
// CHECK-NEXT: call @foreign_exit
// CHECK-NEXT: return
func.func @calls_that_stay() {
  call @endless() : () -> ()
  call @marked() : () -> ()
  call @foreign_exit() : () -> ()
  return
}
func.func private @endless() {
  call @endless() : () -> ()
  return
}
func.func private @marked() attributes {no_inline} {
  return
}
func.func private @foreign_exit() {
  llvm.return
}

// -----

func.func private @count(%low: index, %n: index) {
  scf.for %i = %low to %n step %n {
    vector.print %i : index
  }
  return
}

// A loop may go into the collapsed nest, but not beside it.
// CHECK-LABEL: @collapsed_nest
// CHECK: call @count
// CHECK-NOT: call @count
func.func @collapsed_nest(%low: index, %n: index) {
  acc.loop {
    func.call @count(%low, %n) : (index, index) -> ()
    scf.for %i = %low to %n step %n {
      scf.for %j = %low to %n step %n {
        func.call @count(%j, %n) : (index, index) -> ()
      }
    }
    acc.yield
  } attributes {collapse = [2], collapseDeviceType = [#acc.device_type<none>], independent = [#acc.device_type<none>]}
  return
}
