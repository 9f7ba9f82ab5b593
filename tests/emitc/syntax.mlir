// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  emitc.include <"stdio.h">
  emitc.global @table : !emitc.array<2xi32> = dense<[1, 2]>
  emitc.func @f(%arg0: i32, %arg1: i1) {
    %0 = expression %arg0 : (i32) -> i32 {
      %1 = add %arg0, %arg0 : (i32, i32) -> i32
      yield %1 : i32
    }
    for %arg2 = %arg0 to %0 step %arg0  : i32 {
      if %arg1 {
      }
    }
    do {
    } while {
      %1 = expression %arg1 : (i1) -> i1 {
        %2 = logical_not %arg1 : i1
        yield %2 : i1
      }
      yield %1 : i1
    }
    return
  }
}
