// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%a: index) {
  // expected-error @+1 {{operand type 'index' and result type 'index' are cast incompatible}}
  %0 = index.casts %a : index to index
  return
}
