// RUN: mlir-analyzer opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @element_of_constant
// CHECK-NEXT: llvm.mlir.constant(13 : i32)
// CHECK-NEXT: llvm.return
llvm.func @element_of_constant() -> i32 {
  %rows = llvm.mlir.constant(dense<[[10, 11, 12], [13, 14, 15]]> : tensor<2x3xi32>) : !llvm.array<2 x array<3 x i32>>
  %first = llvm.extractvalue %rows[1, 0] : !llvm.array<2 x array<3 x i32>>
  llvm.return %first : i32
}

// The element is 12, where the attribute has 13 at that position.
// CHECK-LABEL: @constant_of_another_shape
// CHECK: llvm.extractvalue
llvm.func @constant_of_another_shape() -> i32 {
  %rows = llvm.mlir.constant(dense<[[10, 11, 12], [13, 14, 15]]> : tensor<2x3xi32>) : !llvm.array<3 x array<2 x i32>>
  %first = llvm.extractvalue %rows[1, 0] : !llvm.array<3 x array<2 x i32>>
  llvm.return %first : i32
}
