// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{expects the parent symbol table to have the 'transform.with_named_sequence' attribute}}
transform.named_sequence @alone(%a: !transform.any_op) {
  transform.yield
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%a: !transform.any_op) {
    // expected-error @+1 {{does not reference a named transform sequence}}
    transform.include @missing failures(propagate) (%a) : (!transform.any_op) -> ()
    transform.yield
  }
}
