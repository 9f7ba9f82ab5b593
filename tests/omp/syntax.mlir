// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  omp.private {type = private} @own : i32
  func.func @f(%arg0: !llvm.ptr, %arg1: i32) {
    %0 = omp.map.info var_ptr(%arg0 : !llvm.ptr, i32) map_clauses(always, tofrom) capture(ByRef) -> !llvm.ptr
    omp.target map_entries(%0 -> %arg2 : !llvm.ptr) private(@own %arg0 -> %arg3 [map_idx=0] : !llvm.ptr) {
      omp.terminator
    }
    omp.wsloop order(reproducible:concurrent) schedule(dynamic = %arg1 : i32, monotonic, simd) {
      omp.loop_nest (%arg2) : i32 = (%arg1) to (%arg1) inclusive step (%arg1) {
        omp.yield
      }
    }
    omp.task allocate(%arg1 : i32 -> %arg0 : !llvm.ptr) depend(taskdependin -> %arg0 : !llvm.ptr) {
      omp.terminator
    }
    omp.taskloop grainsize(strict, %arg1: i32) {
      omp.loop_nest (%arg2) : i32 = (%arg1) to (%arg1) step (%arg1) {
        omp.yield
      }
    }
    omp.atomic.write %arg0 = %arg1 hint(contended, speculative) memory_order(release) : !llvm.ptr, i32
    %canonloop_s4 = omp.new_cli
    %grid1 = omp.new_cli
    %intratile1 = omp.new_cli
    omp.canonical_loop(%canonloop_s4) %iv_s4 : i32 in range(%arg1) {
      omp.terminator
    }
    omp.tile (%grid1, %intratile1) <- (%canonloop_s4) sizes(%arg1 : i32)
    %1 = omp.target_allocmem %arg1 : i32, f32
    return
  }
  func.func @nested(%arg0: i32) {
    omp.canonical_loop %iv_s0 : i32 in range(%arg0) {
      omp.canonical_loop %iv_s0_d1 : i32 in range(%arg0) {
        omp.terminator
      }
      omp.terminator
    }
    omp.canonical_loop %iv_s1 : i32 in range(%arg0) {
      omp.terminator
    }
    return
  }
}
