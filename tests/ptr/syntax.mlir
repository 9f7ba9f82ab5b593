// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  func.func @f(%arg0: !ptr.ptr<#ptr.generic_space>, %arg1: index) {
    %0 = ptr.ptr_add nuw %arg0, %arg1 : !ptr.ptr<#ptr.generic_space>, index
    %1 = ptr.load volatile %0 atomic monotonic alignment = 4 : !ptr.ptr<#ptr.generic_space> -> f32
    ptr.store %1, %arg0 : f32, !ptr.ptr<#ptr.generic_space>
    return
  }
}
