// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  func.func @f(%arg0: memref<8xf32>, %arg1: i32) {
    %0 = mpi.init : !mpi.retval
    %1 = mpi.comm_world : !mpi.comm
    %retval, %rank = mpi.comm_rank(%1) : !mpi.retval, i32
    mpi.send(%arg0, %arg1, %rank, %1) : memref<8xf32>, i32, i32
    mpi.allreduce(%arg0, %arg0, MPI_SUM, %1) : memref<8xf32>, memref<8xf32>
    mpi.finalize
    return
  }
}
