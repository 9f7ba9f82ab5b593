// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{attribute attached to unexpected op}}
func.func private @f() attributes {rocdl.kernel}
