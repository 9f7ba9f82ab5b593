// RUN: mlir-analyzer opt %s | mlir-analyzer opt | FileCheck %s

// `mlir-opt` drops each of these parts, or prints it where it cannot be read again.

// CHECK-LABEL: @dependency
// CHECK: gpu.launch [%arg0] blocks
func.func @dependency(%ready: !gpu.async.token, %n: index) {
  gpu.launch [%ready] blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @loop_nest
// CHECK: } {note}
func.func @loop_nest(%n: index) {
  omp.wsloop {
    omp.loop_nest (%i) : index = (%n) to (%n) inclusive step (%n) {
      omp.yield
    } {note}
  }
  return
}

#list = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
!space = !sparse_tensor.iter_space<#list, lvls = 0>

// CHECK-LABEL: @iteration
// CHECK: } {one}
// CHECK: } {both}
func.func @iteration(%space: !space) {
  sparse_tensor.iterate %at in %space : !space {
  } {one}
  sparse_tensor.coiterate (%space, %space) : (!space, !space)
  case %left, %right {
  } {both}
  return
}

// CHECK-LABEL: @shader
// CHECK: -> i32 {sum}
// CHECK: {stored} : i32
// CHECK: : i32 {copied}
func.func @shader(%cell: !spirv.ptr<i32, Function>) {
  %one = spirv.Constant 1 : i32
  %two = spirv.SpecConstantOperation wraps "spirv.IAdd"(%one, %one) : (i32, i32) -> i32 {sum}
  spirv.Store "Function" %cell, %two {stored} : i32
  spirv.CopyMemory "Function" %cell, "Function" %cell : i32 {copied}
  return
}

// CHECK-LABEL: @multiplicand
// CHECK: multiplicandBPtxType = #nvvm.mma_type<bf16>
func.func @multiplicand(%pair: vector<2xf16>) {
  %0 = nvvm.mma.sync A[%pair, %pair] B[%pair] C[%pair, %pair]
    {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, multiplicandBPtxType = #nvvm.mma_type<bf16>,
     shape = #nvvm.shape<m = 16, n = 8, k = 8>}
    : (vector<2xf16>, vector<2xf16>, vector<2xf16>) -> !llvm.struct<(vector<2xf16>, vector<2xf16>)>
  return
}
