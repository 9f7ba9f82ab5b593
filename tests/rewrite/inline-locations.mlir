// RUN: mlir-analyzer opt %s --inline --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

func.func private @count(%start: i8, %again: i1) {
  cf.br ^loop(%start : i8)
^loop(%n: i8 loc("counter")):
  vector.print %n : i8
  %next = arith.addi %n, %start : i8
  cf.cond_br %again, ^loop(%next : i8), ^end
^end:
  return
}

// CHECK-LABEL: @caller
// CHECK: ^bb1(%{{.*}}: i8 loc("counter")):
func.func @caller(%start: i8, %again: i1) {
  call @count(%start, %again) : (i8, i1) -> ()
  return
}
