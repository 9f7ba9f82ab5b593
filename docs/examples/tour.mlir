// Open this file in an editor, hover the values, and try the quick fixes.

func.func @bytes_per_row(%rows: i32) -> (i32, i32) {
  %width = arith.constant 224 : i32
  %channels = arith.constant 3 : i32
  %stride = arith.muli %width, %channels : i32 // Folds to 672.
  %padding = arith.subi %rows, %rows : i32
  %per_gap = arith.divsi %stride, %padding : i32
  return %stride, %per_gap : i32, i32
}

#id = affine_map<(i) -> (i)>

func.func @exp(%x: tensor<8xf32>, %init: tensor<8xf32>) -> tensor<8xf32> {
  // This is a linalg.exp.
  %y = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
      ins(%x : tensor<8xf32>) outs(%init : tensor<8xf32>) {
  ^bb0(%in: f32, %out: f32):
    %e = math.exp %in : f32
    linalg.yield %e : f32
  } -> tensor<8xf32>
  return %y : tensor<8xf32>
}
