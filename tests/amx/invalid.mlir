// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @+1 {{bad row height: 20}}
  %0 = amx.tile_zero : !amx.tile<20x16xf32>
  return
}
