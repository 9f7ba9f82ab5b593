// RUN: mlir-analyzer opt %s --pass-pipeline='builtin.module(builtin.module(func.func(canonicalize{top-down=true})))' | FileCheck %s
// RUN: not mlir-analyzer opt %s --pass-pipeline='builtin.module(canonicalise)'
// RUN: not mlir-analyzer opt %s --pass-pipeline='builtin.module(canonicalize{speed=9})'
// RUN: not mlir-analyzer opt %s --pass-pipeline='builtin.module(canonicalize'
// RUN: not mlir-analyzer opt %s --pass-pipeline='func.func(canonicalize)'

// CHECK-LABEL: @outside_the_anchor
// CHECK-NEXT: arith.andi
func.func @outside_the_anchor(%x: i8) -> i8 {
  %same = arith.andi %x, %x : i8
  return %same : i8
}

module {
  // CHECK-LABEL: @inside_the_anchor
  // CHECK-NEXT: return %arg0
  func.func @inside_the_anchor(%x: i8) -> i8 {
    %same = arith.andi %x, %x : i8
    return %same : i8
  }
}
