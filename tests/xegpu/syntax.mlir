// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  func.func @f(%arg0: memref<8x16xf32>, %arg1: index, %arg2: !xegpu.mem_desc<8x16xf16, #xegpu.mem_layout<stride = [1, 8]>>) {
    %0 = xegpu.create_nd_tdesc %arg0[%arg1, 0] : memref<8x16xf32> -> !xegpu.tensor_desc<8x16xf32, #xegpu.block_tdesc_attr<array_length = 2 : i64>>
    %1 = xegpu.create_nd_tdesc %arg0 : memref<8x16xf32> -> !xegpu.tensor_desc<8x16xf32>
    return
  }
}
