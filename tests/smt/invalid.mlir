// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%a: !smt.bv<4>) {
  // expected-error @+1 {{range to be extracted is too big, expected range starting at index 3 of length 2 requires input width of at least 5, but the input width is only 4}}
  %0 = smt.bv.extract %a from 3 : (!smt.bv<4>) -> !smt.bv<2>
  return
}

// -----

func.func @f(%a: !smt.int) {
  // expected-error @+1 {{'inputs' must have at least size 2, but got 1}}
  %0 = smt.distinct %a : !smt.int
  return
}
