// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  shard.grid @g(shape = 2x?)
  func.func @f() {
    %grid_shape:2 = shard.grid_shape @g : index, index
    %sharding = shard.sharding @g split_axes = [[0], []] : !shard.sharding
    return
  }
}
