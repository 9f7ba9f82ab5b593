// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%a: i7) {
  // expected-error @+1 {{operand #0 must be floating-point type supported by EmitC or integer, index or opaque type supported by EmitC, but got 'i7'}}
  %0 = emitc.mul %a, %a : (i7, i7) -> i7
  return
}

// -----

func.func @f(%p: !emitc.ptr<i8>) {
  // expected-error @+1 {{requires that at most one operand is a pointer}}
  %0 = emitc.add %p, %p : (!emitc.ptr<i8>, !emitc.ptr<i8>) -> !emitc.ptr<i8>
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{requires operands for each placeholder in the format string}}
  emitc.verbatim "{} {}" args %a : i8
  return
}

// -----

func.func @f(%v: i32, %flag: i1) {
  // expected-error @+1 {{yields a value not returned by parent}}
  emitc.if %flag { emitc.yield %v : i32 }
  return
}
