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

!row = !llvm.array<2 x i8>
!grid = !llvm.array<4 x !row>

// The two branches of the chain do not see each other's insertions.
// CHECK-LABEL: @long_chain
// CHECK: %[[FIRST:.*]] = llvm.insertvalue %arg2, %arg0[0, 1]
// CHECK-DAG: %[[ROW:.*]] = llvm.extractvalue %[[FIRST]][0] :
// CHECK-DAG: %[[UNTOUCHED:.*]] = llvm.extractvalue %arg0[1, 1]
// CHECK-DAG: %[[INNER:.*]] = llvm.extractvalue %arg1[1]
// CHECK: return %arg2, %[[ROW]], %[[UNTOUCHED]], %[[INNER]], %arg3
func.func @long_chain(%grid: !grid, %row: !row, %x: i8, %other: i8) -> (i8, !row, i8, i8, i8) {
  %1 = llvm.insertvalue %x, %grid[0, 1] : !grid
  %2 = llvm.insertvalue %other, %1[3, 0] : !grid
  %3 = llvm.insertvalue %other, %2[3, 0] : !grid
  %4 = llvm.insertvalue %other, %3[3, 0] : !grid
  %5 = llvm.insertvalue %other, %4[3, 0] : !grid
  %6 = llvm.insertvalue %other, %5[3, 0] : !grid
  %7 = llvm.insertvalue %other, %6[3, 0] : !grid
  %8 = llvm.insertvalue %other, %7[3, 0] : !grid
  %9 = llvm.insertvalue %other, %8[3, 0] : !grid
  %10 = llvm.insertvalue %other, %9[3, 0] : !grid
  %11 = llvm.insertvalue %other, %10[3, 0] : !grid
  %12 = llvm.insertvalue %other, %11[3, 0] : !grid
  %13 = llvm.insertvalue %other, %12[3, 0] : !grid
  %14 = llvm.insertvalue %other, %13[3, 0] : !grid
  %15 = llvm.insertvalue %other, %14[3, 0] : !grid
  %16 = llvm.insertvalue %other, %15[3, 0] : !grid
  %17 = llvm.insertvalue %other, %16[3, 0] : !grid
  %18 = llvm.insertvalue %other, %17[3, 0] : !grid
  %19 = llvm.insertvalue %other, %18[3, 0] : !grid
  %left = llvm.insertvalue %row, %19[1] : !grid
  %right = llvm.insertvalue %other, %19[0, 1] : !grid
  %a = llvm.extractvalue %left[0, 1] : !grid
  %b = llvm.extractvalue %left[0] : !grid
  %c = llvm.extractvalue %right[1, 1] : !grid
  %d = llvm.extractvalue %left[1, 1] : !grid
  %e = llvm.extractvalue %right[0, 1] : !grid
  return %a, %b, %c, %d, %e : i8, !row, i8, i8, i8
}
