// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

pdl.pattern : benefit(1) {
  // expected-error @+1 {{expected a bindable user when defined in the matcher body of a `pdl.pattern`}}
  %unused = pdl.operand
  %op = pdl.operation "a.b"
  pdl.rewrite %op with "outside"
}

// -----

// expected-error @+1 {{the operations must form a connected component}}
pdl.pattern : benefit(1) {
  %root = operation "a.x"
  %other = operation "a.y"
  rewrite %root {
    erase %other
  }
}
