// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{name of dialect should not contain uppercase letters}}
irdl.dialect @Loud {
}

// -----

irdl.dialect @d {
  irdl.type @t {
    %0 = irdl.any
    // expected-error @+1 {{name of parameter #1 is a duplicate of the name of parameter #0}}
    irdl.parameters(x: %0, x: %0)
  }
}
