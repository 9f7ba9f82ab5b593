// canonicalize
// `region-simplify=disabled` keeps unreachable blocks and unused block arguments. The other options have no effect.

func.func @offset(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %next = arith.addi %one, %x : i32
  %after = arith.addi %next, %one : i32
  return %after : i32
}
// -----
// cse
// A read is reused only within its block, and only if nothing writes in between.

func.func @twice(%a: i32, %b: i32) -> (i32, i32) {
  %first = arith.muli %a, %b : i32
  %second = arith.muli %b, %a : i32
  return %first, %second : i32, i32
}
// -----
// inline
// It canonicalizes each function too, unless `default-pipeline` is set to something else. `max-iterations` has no effect.

func.func @main(%a: f32) -> f32 {
  %result = call @square(%a) : (f32) -> f32
  return %result : f32
}
func.func private @square(%x: f32) -> f32 {
  %product = arith.mulf %x, %x : f32
  return %product : f32
}
// -----
// int-range-optimizations
// It knows the ranges of `arith` and `index` ops, and of the induction variable of `scf.for`.

func.func @is_positive(%byte: i8) -> i1 {
  %zero = arith.constant 0 : i32
  %wide = arith.extui %byte : i8 to i32
  %holds = arith.cmpi sge, %wide, %zero : i32
  return %holds : i1
}
// -----
// linalg-generalize-named-ops
// Casts and indexing maps carry over.

#same = affine_map<(d0) -> (d0)>
func.func @widen(%from: memref<4xi8>, %to: memref<4xi32>) {
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%from : memref<4xi8>) outs(%to : memref<4xi32>)
  return
}
// -----
// linalg-morph-ops=named-to-category
// Each option turns on one direction.

func.func @grow(%x: memref<4xf32>) {
  linalg.exp ins(%x : memref<4xf32>) outs(%x : memref<4xf32>)
  return
}
// -----
// linalg-specialize-generic-ops
// It leaves `contract`, `matvec`, `vecmat` and `dot` to the code actions.

#same = affine_map<(d0) -> (d0)>
func.func @grow(%x: memref<4xf32>, %y: memref<4xf32>) {
  linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
      ins(%x : memref<4xf32>) outs(%y : memref<4xf32>) {
  ^bb0(%element: f32, %old: f32):
    %grown = math.exp %element : f32
    linalg.yield %grown : f32
  }
  return
}
// -----
// loop-invariant-code-motion
// An op that could misbehave, such as a division by an unknown value, stays in its loop.

func.func @fill(%x: f32, %out: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %square = arith.mulf %x, %x : f32
    affine.store %square, %out[%i] : memref<8xf32>
  }
  return
}
// -----
// sccp
// It follows only the branches that can be taken, and removes none.

func.func @either(%flag: i1) -> i32 {
  %two = arith.constant 2 : i32
  cf.cond_br %flag, ^join(%two : i32), ^join(%two : i32)
^join(%x: i32):
  %square = arith.muli %x, %x : i32
  return %square : i32
}
// -----
// symbol-dce
// It does nothing where an op could not be read, since that op may refer to any symbol.

func.func private @used()
func.func private @forgotten()
func.func @main() {
  call @used() : () -> ()
  return
}
// -----
// tosa-infer-shapes
// A loop carries a more exact type only if every iteration keeps it.

func.func @vague(%x: tensor<2x3xf32>) -> tensor<*xf32> {
  %y = tosa.abs %x : (tensor<2x3xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
// -----
// tosa-layerwise-constant-fold
// A constant that is not a splat and has other users is not copied.

func.func @flipped() -> tensor<3xi32> {
  %row = "tosa.const"() <{values = dense<[1, 2, 3]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %back = tosa.reverse %row {axis = 0 : i32} : (tensor<3xi32>) -> tensor<3xi32>
  return %back : tensor<3xi32>
}
