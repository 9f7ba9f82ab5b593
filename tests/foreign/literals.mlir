// RUN: mlir-analyzer opt %s --allow-unregistered-dialect | Unchanged %s
// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --mlir-print-op-generic | mlir-analyzer opt --allow-unregistered-dialect | Unchanged %s
module {
  "npu.scalars"() {a = 1.0 : !npu.float, b = -3 : !npu.int, c = [0x7E00 : !npu.float]} : () -> ()
  "npu.arrays"() {a = array<!npu.float: 1.0, -2.5>, b = array<!npu.int>} : () -> ()
  "npu.dense"() {a = dense<[1.0, 2.0]> : tensor<2x!npu.float>, b = dense<(1.0, 2.0)> : tensor<2xcomplex<!npu.float>>, c = dense<"0x003C0040"> : tensor<2xcomplex<!npu.float>>, d = dense<[1, 2]> : !npu.tensor<2xi8>} : () -> ()
  "npu.sparse"() {a = sparse<[[1]], [1.5]> : tensor<4x!npu.float>, b = sparse<[[0, 1]], [7]> : !npu.tensor<2x2xi8>} : () -> ()
  memref.global constant @table : memref<2x!npu.float> = dense<[0.5, 1.5]>
  func.func @constants() {
    %cst = arith.constant 1.0 : !npu.float
    %cst_0 = arith.constant dense<1.0> : vector<[4]x!npu.float>
    %cst_1 = arith.constant dense<[1, 2]> : !npu.tensor<2xi8>
    %0 = arith.addf %cst, %cst : !npu.float
    return
  }
}
