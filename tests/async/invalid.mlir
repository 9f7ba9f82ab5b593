// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{result type must be async value type or async token type, but got 'i8'}}
async.func @f() -> i8 {
  return
}

// -----

func.func @f(%v: !async.value<i8>) {
  // expected-error @+1 {{result type 'i16' does not match async value type 'i8'}}
  %0 = "async.await"(%v) : (!async.value<i8>) -> i16
  return
}
