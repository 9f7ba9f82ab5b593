// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%p: !llvm.ptr<1>, %n: i32) {
  // expected-error @+1 {{result size of 64 bits does not match the expected size of 128 bits}}
  %0 = xevm.blockload2d %p, %n, %n, %n, %n, %n <{elem_size_in_bits = 16 : i32, tile_width = 16 : i32, tile_height = 8 : i32, v_blocks = 1 : i32, transpose = false, pack_register = false}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32) -> vector<4xi16>
  return
}
