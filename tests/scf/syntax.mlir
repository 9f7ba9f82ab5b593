// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  func.func @f(%arg0: index, %arg1: i32, %arg2: i1, %arg3: tensor<?xf32>) {
    %0 = scf.for unsigned %arg4 = %arg1 to %arg1 step %arg1 iter_args(%arg5 = %arg0) -> (index)  : i32 {
      scf.yield %arg5 : index
    }
    scf.if %arg2 {
    } else {
    } {t.a}
    %1 = scf.while (%arg4 = %arg0) : (index) -> index {
      scf.condition(%arg2) %arg4 : index
    } do {
    ^bb0(%arg4: index):
      scf.yield %arg4 : index
    }
    scf.parallel (%arg4) = (%arg0) to (%arg0) step (%arg0) {
      scf.reduce 
    }
    %2 = scf.forall (%arg4, %arg5) = (1, %arg0) to (%arg0, 8) step (2, 1) shared_outs(%arg6 = %arg3) -> (tensor<?xf32>) {
      scf.forall.in_parallel {
      }
    }
    scf.forall (%arg4) in (4) {
    }
    %3 = scf.execute_region -> i1 no_inline {
      scf.yield %arg2 : i1
    }
    scf.index_switch %arg0 
    case 2 {
      scf.yield
    }
    default {
    }
    return
  }
}
