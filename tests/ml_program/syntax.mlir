// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  ml_program.global private mutable @g(dense<1> : tensor<2xi32>) : tensor<2xi32>
  ml_program.subgraph @f() {
    %result, %produceToken = ml_program.global_load_graph @g ordering(() -> !ml_program.token) : tensor<2xi32>
    %g = ml_program.global_load @g : tensor<2xi32>
    ml_program.output
  }
}
