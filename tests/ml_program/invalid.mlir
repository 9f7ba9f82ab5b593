// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

ml_program.global private @fixed(1 : i8) : i8
func.func @f(%a: i8) {
  // expected-error @+1 {{cannot store to an immutable global @fixed}}
  ml_program.global_store @fixed = %a : i8
  return
}
