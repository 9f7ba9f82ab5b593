// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%a: i8) {
  // expected-error @+1 {{operand #0 must be}}
  %0 = wasmssa.add %a %a : i8
  return
}
