// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%a: vector<8xi8>) {
  // expected-error @+1 {{res has same vector shape and element bitwidth scaled by 2 as a}}
  %0 = arm_neon.intr.smull %a, %a : vector<8xi8> to vector<8xi32>
  return
}
