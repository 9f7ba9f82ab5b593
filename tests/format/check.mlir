// RUN: not mlir-analyzer fmt --check %s | FileCheck %s

//      CHECK: {{^\+}}func.func @f(%a: i8) -> i8 {
// CHECK-NEXT: {{^\+ +}}%b = arith.addi %a, %a : i8{{ +}}// twice
// CHECK-NEXT: {{^\+ +}}return %b : i8
func.func @f(%a : i8)->i8{
%b=arith.addi   %a,%a:i8  // twice
      return %b: i8
}
