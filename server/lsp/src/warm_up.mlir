#id = affine_map<(i) -> (i)>
func.func @f(%t: tensor<4xf32>, %m: memref<4xf32>, %n: index) -> tensor<4xf32> {
  %one = arith.constant 1 : index
  %half = arith.constant 0.5 : f32
  %empty = tensor.empty() : tensor<4xf32>
  %filled = linalg.fill ins(%half : f32) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  %mapped = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
      ins(%t : tensor<4xf32>) outs(%filled : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    %sum = arith.addf %in, %out : f32
    %product = arith.mulf %sum, %half : f32
    %power = math.exp %product : f32
    linalg.yield %power : f32
  } -> tensor<4xf32>
  scf.for %i = %one to %n step %one {
    %next = arith.addi %i, %one : index
    %x = memref.load %m[%next] : memref<4xf32>
    memref.store %x, %m[%i] : memref<4xf32>
  }
  %bias = "tosa.const"() <{values = dense<1.0> : tensor<4xf32>}> : () -> tensor<4xf32>
  %biased = tosa.add %mapped, %bias : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %biased : tensor<4xf32>
}
