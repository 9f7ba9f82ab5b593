// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @k(%arg0: i32) workgroup(%arg1 : memref<4xf32, #gpu.address_space<workgroup>> {t.a}) private(%arg2 : memref<1xf32, #gpu.address_space<private>>) kernel {
      %thread_id_y = gpu.thread_id  y
      %0 = gpu.all_reduce  add %arg0 uniform {
      } : (i32) -> i32
      %1 = gpu.warp_execute_on_lane_0(%thread_id_y)[32] args(%arg0 : i32) -> (i32) {
      ^bb0(%arg3: i32):
        gpu.yield %arg3 : i32
      }
      gpu.return
    }
  }
  gpu.binary @objects <#gpu.select_object<0 : i64>> [#gpu.object<#nvvm.target, assembly = "text">]
  func.func @f(%arg0: index, %arg1: i32, %arg2: !gpu.mma_matrix<16x16xf16, "AOp">) {
    %0 = gpu.wait async
    %1 = gpu.launch async [%0] clusters(%arg15, %arg16, %arg17) in (%arg18 = %arg0, %arg19 = %arg0, %arg20 = %arg0) blocks(%arg3, %arg4, %arg5) in (%arg9 = %arg0, %arg10 = %arg0, %arg11 = %arg0) threads(%arg6, %arg7, %arg8) in (%arg12 = %arg0, %arg13 = %arg0, %arg14 = %arg0) dynamic_shared_memory_size %arg1 {
      gpu.terminator
    }
    gpu.launch_func  @kernels::@k blocks in (%arg1, %arg1, %arg1) threads in (%arg1, %arg1, %arg1) : i32 args(%arg1 : i32)
    return
  }
}
