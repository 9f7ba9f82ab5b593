// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{rank of grid is expected to be a positive integer}}
shard.grid @grid(shape = [])

// -----

shard.grid @grid(shape = 2x2)
func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{0-based grid axis index 2 is out of bounds}}
  %0 = shard.all_reduce %t on @grid grid_axes = [2] : tensor<4xf32> -> tensor<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{Undefined required grid symbol "grid".}}
  %0 = shard.process_linear_index on @grid : index
  return
}
