// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// expected-error@+1 {{integer value out of range for given bit-vector type '!smt.bv<8>'}}
"t.op"() {a = #smt.bv<256> : !smt.bv<8>} : () -> ()
