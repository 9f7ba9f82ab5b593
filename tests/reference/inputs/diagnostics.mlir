// syntax

%one = arith.constant 1 : i32
%two = arith.addi %one %one : i32
// -----
// unknown-op

%one = arith.konstant 1 : i32
// -----
// undefined-value

%twice = arith.addi %count, %count : i32
// -----
// undefined-block

func.func @spin() {
  cf.br ^again
}
// -----
// undefined-alias

func.func private @load() -> !tile
// -----
// undefined-symbol

func.func @main() {
  call @setup() : () -> ()
  return
}
// -----
// redefinition

%size = arith.constant 1 : index
%size = arith.constant 2 : index
// -----
// type-mismatch

%one = arith.constant 1 : i32
%two = arith.addi %one, %one : i64
// -----
// invalid-type

func.func private @lanes() -> vector<0xf32>
// -----
// invalid-attribute

%row = arith.constant dense<[1, 2, 3]> : tensor<2xi32>
// -----
// constraint

%half = arith.constant 0.5 : f32
%one = arith.addi %half, %half : f32
// -----
// trait

%one = arith.constant 1 : i32
%two = "arith.addi"(%one, %one) : (i32, i32) -> i64
// -----
// inferred-type

%row = tensor.empty() : tensor<2xf32>
%sum = tosa.reduce_sum %row {axis = 0 : i32} : (tensor<2xf32>) -> tensor<1xi32>
// -----
// terminator

func.func @nothing() {
  %one = arith.constant 1 : i32
}
// -----
// control-flow

func.func @jump(%x: i32) {
  cf.br ^next(%x : i32)
^next:
  return
}
// -----
// dominance

func.func @early() {
  %two = arith.addi %one, %one : i32
  %one = arith.constant 1 : i32
  return
}
// -----
// invalid-op

%wide = arith.constant 1 : i32
%narrow = arith.extsi %wide : i32 to i8
// -----
// division-by-zero

func.func @share(%total: i32) -> i32 {
  %parts = arith.constant 0 : i32
  %each = arith.divui %total, %parts : i32
  return %each : i32
}
// -----
// oversized-shift

func.func @top(%bits: i8) -> i8 {
  %eight = arith.constant 8 : i8
  %shifted = arith.shli %bits, %eight : i8
  return %shifted : i8
}
// -----
// overflow

%ninety = arith.constant 90 : i8
%sum = arith.addi %ninety, %ninety overflow<nsw> : i8
// -----
// out-of-bounds

func.func @last(%row: tensor<4xf32>) -> f32 {
  %four = arith.constant 4 : index
  %element = tensor.extract %row[%four] : tensor<4xf32>
  return %element : f32
}
// -----
// filecheck-directive

// RUN: mlir-opt %s | FileCheck %s
// CHECK-NXET: return
// -----
// filecheck-variable

// RUN: mlir-opt %s | FileCheck %s
// CHECK: return %[[SUM]]
// -----
// unmet-expectation

// expected-error @+1 {{requires the same type}}

func.func private @f()
// -----
// simplifiable

func.func @same(%x: i32) -> i32 {
  %both = arith.andi %x, %x : i32
  return %both : i32
}
// -----
// unused

func.func @forgetful(%x: i32) {
  %square = arith.muli %x, %x : i32
  return
}
// -----
// no-definitions

%tile = npu.load : tensor<8xf32>
