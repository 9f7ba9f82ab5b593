// Fold to 42
// Evaluates an op whose operands are constants, or fold to constants themselves.

func.func @answer() -> i32 {
  %six = arith.constant 6 : i32
  %seven = arith.constant 7 : i32
  %product = $0arith.muli %six, %seven : i32
  return %product : i32
}
// -----
// Replace with %a
// An op that gives one of the existing values goes, and its uses name that value.

func.func @undo(%a: i32, %b: i32) -> i32 {
  %sum = arith.addi %a, %b : i32
  %back = $0arith.subi %sum, %b : i32
  return %back : i32
}
// -----
// Merge the casts
// Each canonicalization pattern is offered under a title that says what it does.

func.func @widen(%x: i8) -> i64 {
  %half = arith.extsi %x : i8 to i32
  %full = $0arith.extsi %half : i32 to i64
  return %full : i64
}
// -----
// Remove unused arith.muli
// Removes an op that has no effects and no uses.

func.func @forgetful(%x: i32) {
  %square = $0arith.muli %x, %x : i32
  return
}
// -----
// Remove the function's dead code
// On a function's header. It also removes unreachable blocks, unused block arguments and dead cycles.

$0func.func @forgetful(%x: i32) {
  %square = arith.muli %x, %x : i32
  cf.br ^done(%square : i32)
^done(%unused: i32):
  return
}
// -----
// Canonicalize the selection
// Applies folds and patterns to the selected ops only.

func.func @partly(%x: i32) -> i32 {
  $0%a = arith.andi %x, %x : i32
  %b = arith.ori %a, %a : i32$0
  %c = arith.maxsi %b, %b : i32
  return %c : i32
}
// -----
// Canonicalize the function
// On a function's header. Unlike the pass, it leaves constants where they are.

$0func.func @choose(%a: i32, %b: i32) -> i32 {
  %always = arith.constant true
  %chosen = scf.if %always -> i32 {
    %sum = arith.addi %a, %b : i32
    scf.yield %sum : i32
  } else {
    scf.yield %b : i32
  }
  return %chosen : i32
}
// -----
// Canonicalize the file
// On a function's or a module's header, or between functions. Sections with `CHECK` or `expected-*` lines stay as they are.

$0func.func @zero(%x: i32) -> i32 {
  %none = arith.xori %x, %x : i32
  return %none : i32
}
// -----
// Apply all folds and simplifications
// The same as "Canonicalize the file" and `mlir-analyzer fix`, for editors to run on saving.

$0func.func @same(%x: f32) -> f32 {
  %negated = arith.negf %x : f32
  %again = arith.negf %negated : f32
  return %again : f32
}
// -----
// Reuse the identical earlier arith.muli
// What `cse` would do to this op.

func.func @twice(%a: i32, %b: i32) -> (i32, i32) {
  %first = arith.muli %a, %b : i32
  %second = $0arith.muli %b, %a : i32
  return %first, %second : i32, i32
}
// -----
// Hoist out of the loop
// Moves an op before its loop, if it has no effects, cannot misbehave, and does not depend on the loop.

func.func @fill(%x: f32, %out: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %square = $0arith.mulf %x, %x : f32
    affine.store %square, %out[%i] : memref<8xf32>
  }
  return
}
// -----
// Inline @norm
// Replaces a call with a copy of its callee's body.

func.func @main(%a: f32) -> f32 {
  %length = $0call @norm(%a) : (f32) -> f32
  return %length : f32
}
func.func private @norm(%x: f32) -> f32 {
  %square = arith.mulf %x, %x : f32
  %root = math.sqrt %square : f32
  return %root : f32
}
// -----
// Refine the result type to tensor<2x3xf32>
// Gives a `tosa` op the shape that follows from its operands, with a cast for the users that need the old type.

func.func @vague(%x: tensor<2x3xf32>) -> tensor<?x?xf32> {
  %y = $0tosa.abs %x : (tensor<2x3xf32>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}
// -----
// Specialize to linalg.matvec
// Offers each named or category op that computes exactly what a `linalg.generic` does.

#matrix = affine_map<(i, k) -> (i, k)>
#vector = affine_map<(i, k) -> (k)>
#result = affine_map<(i, k) -> (i)>
func.func @apply(%a: memref<2x3xf32>, %x: memref<3xf32>, %y: memref<2xf32>) {
  $0linalg.generic {indexing_maps = [#matrix, #vector, #result], iterator_types = ["parallel", "reduction"]}
      ins(%a, %x : memref<2x3xf32>, memref<3xf32>) outs(%y : memref<2xf32>) {
  ^bb0(%left: f32, %right: f32, %sum: f32):
    %product = arith.mulf %left, %right : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  }
  return
}
// -----
// Convert to linalg.elementwise (exp)
// Goes between a named op and its category op.

func.func @grow(%x: memref<4xf32>) {
  $0linalg.exp ins(%x : memref<4xf32>) outs(%x : memref<4xf32>)
  return
}
// -----
// Generalize to linalg.generic
// Spells out the maps and the body of a named or category op.

#same = affine_map<(d0) -> (d0)>
func.func @grow(%x: memref<4xf32>) {
  $0linalg.exp ins(%x : memref<4xf32>) outs(%x : memref<4xf32>)
  return
}
// -----
// Unfold the transposed and broadcast inputs
// Makes ops of the transposes and broadcasts that the maps of a `linalg.generic` imply.

#all = affine_map<(d0, d1) -> (d0, d1)>
#row = affine_map<(d0, d1) -> (d1)>
func.func @bias(%x: tensor<2x3xf32>, %b: tensor<3xf32>) -> tensor<2x3xf32> {
  %y = $0linalg.generic {indexing_maps = [#all, #row, #all], iterator_types = ["parallel", "parallel"]}
      ins(%x, %b : tensor<2x3xf32>, tensor<3xf32>) outs(%x : tensor<2x3xf32>) {
  ^bb0(%left: f32, %right: f32, %old: f32):
    %sum = arith.addf %left, %right : f32
    linalg.yield %sum : f32
  } -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
// -----
// Write in generic syntax
// On the first line of any valid op.

%one = $0arith.constant 1 : i32
// -----
// Write in custom syntax
// On a generic op whose definition has a syntax of its own.

%one = $0"arith.constant"() <{value = 1 : i32}> : () -> i32
// -----
// Change to arith.constant
// Corrects a misspelled op, value, block, symbol, attribute or keyword.

%one = $0arith.konstant 1 : i32
// -----
// Change the type to i32
// Writes a use with the type that its value has.

%one = arith.constant 1 : i32
%wide = $0arith.extsi %one : i16 to i64
// -----
// Change the result type to tensor<2xf32>
// Gives a result the type that follows from the operands.

%row = tensor.empty() : tensor<2xf32>
%size = $0tosa.abs %row : (tensor<2xf32>) -> tensor<3xf32>
// -----
// Add func.return
// Ends a block with its parent's terminator, and the latest values of the right types.

func.func @double(%x: i32) -> i32 {
  %twice = $0arith.addi %x, %x : i32
}
// -----
// Change to 'CHECK-NEXT'
// Corrects a FileCheck directive.

// RUN: mlir-opt %s | FileCheck %s
// $0CHECK-NXET: return
// -----
// Add an expected-error line
// In a lit test, announces the error on this line.

// RUN: mlir-opt %s --verify-diagnostics
%twice = $0arith.addi %count, %count : i32
// -----
// Write CHECK lines from the RUN pipeline
// In a lit test, on a function that has no `CHECK` lines yet.

// RUN: mlir-opt %s --canonicalize | FileCheck %s
$0func.func @same(%x: i32) -> i32 {
  %both = arith.andi %x, %x : i32
  return %both : i32
}
