// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%a: vector<[8]xi16>) {
  // expected-error @+1 {{tile element size equals input element size * 4}}
  %0 = arm_sme.smopa_4way %a, %a : vector<[8]xi16>, vector<[8]xi16> into vector<[4]x[4]xi32>
  return
}
