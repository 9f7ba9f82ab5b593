// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%a: vector<8x16xf16>) {
  // expected-error @+1 {{K-dimension mismatch.}}
  %0 = xegpu.dpas %a, %a : vector<8x16xf16>, vector<8x16xf16> -> vector<8x16xf32>
  return
}
