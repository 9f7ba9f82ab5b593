// RUN: mlir-analyzer opt %s --allow-unregistered-dialect | Unchanged %s
// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --mlir-print-op-generic | mlir-analyzer opt --allow-unregistered-dialect | Unchanged %s

module {
  "t.op"() {a = #complex.number<:f32 1.500000e+00, -2.000000e+00> : complex<f32>} : () -> ()
}
