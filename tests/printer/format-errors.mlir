// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @unknown_case(%x: i8) {
  // expected-error @below {{expected string or keyword containing one of the following enum values for attribute 'predicate'}}
  %r = arith.cmpi below, %x, %x : i8
  return
}

// -----

func.func @derived_type_of_the_wrong_kind(%x: i8) {
  // expected-error @below {{'lhs' must be floating-point-like, but got 'i8'}}
  %r = arith.cmpf oeq, %x, %x : i8
  return
}

// -----

func.func @too_few_types(%x: i8) -> (i8, i8) {
  // expected-error @below {{number of operands and types do not match: got 2 operands and 1 types}}
  return %x, %x : i8
}

// -----

func.func @repeated_clause(%flag: i1) {
  // expected-error @below {{`if` clause can appear at most once in the expansion of the oilist directive}}
  omp.parallel if(%flag) if(%flag) {
    omp.terminator
  }
  return
}
