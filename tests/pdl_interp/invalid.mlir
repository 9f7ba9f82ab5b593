// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

pdl_interp.func @matcher(%op: !pdl.operation) {
  // expected-error @+1 {{expected number of cases to match the number of case values, got 1 but expected 2}}
  pdl_interp.switch_operation_name of %op to ["a.x", "a.y"](^end) -> ^end
^end:
  pdl_interp.finalize
}
