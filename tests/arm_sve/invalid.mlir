// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%a: vector<[4]xi32>) {
  // expected-error @+1 {{operand #1 must be}}
  %0 = arm_sve.sdot %a, %a, %a : vector<[4]xi32> to vector<[4]xi32>
  return
}
