// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @+1 {{bad row height: 20}}
  %0 = amx.tile_zero : !amx.tile<20x16xf32>
  return
}

// -----

func.func @f(%a: !amx.tile<4x8xbf16>, %c: !amx.tile<4x2xf32>) {
  // expected-error @+1 {{bad mult shape: 4 x 2 x 4}}
  %0 = amx.tile_mulf %a, %a, %c : !amx.tile<4x8xbf16>, !amx.tile<4x8xbf16>, !amx.tile<4x2xf32>
  return
}
