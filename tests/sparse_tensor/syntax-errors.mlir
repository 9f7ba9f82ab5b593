// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// expected-error@+1 {{unknown level format: packed}}
"t.op"() {a = #sparse_tensor.encoding<{map = (i) -> (i : packed)}>} : () -> ()

// -----

// expected-error@+1 {{unexpected position bitwidth: 7}}
"t.op"() {a = #sparse_tensor.encoding<{map = (i) -> (i : dense), posWidth = 7}>} : () -> ()
