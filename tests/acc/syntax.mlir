// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  acc.routine @r func(@f) bind("other" [#acc.device_type<nvidia>]) gang(dim: 1 : i64)
  func.func @f(%arg0: memref<4xf32>, %arg1: i32) {
    %0 = acc.copyin varPtr(%arg0 : memref<4xf32>) varType(tensor<4xf32>) async -> memref<4xf32>
    acc.parallel dataOperands(%0 : memref<4xf32>) num_gangs({%arg1 : i32, %arg1 : i32} [#acc.device_type<nvidia>]) wait([#acc.device_type<host>], {devnum: %arg1 : i32}) {
      acc.loop combined(parallel) gang({num=%arg1 : i32, static=%arg1 : i32}) worker tile({%arg1 : i32}) control(%arg2 : i32) = (%arg1 : i32) to (%arg1 : i32)  step (%arg1 : i32) {
        acc.yield
      } attributes {inclusiveUpperbound = array<i1: true>, independent = [#acc.device_type<none>]}
      acc.yield
    }
    acc.exit_data async(%arg1 : i32) wait dataOperands(%0 : memref<4xf32>)
    acc.copyout accPtr(%0 : memref<4xf32>) to varPtr(%arg0 : memref<4xf32>)
    return
  }
}
