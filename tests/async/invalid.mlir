// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{result type must be async value type or async token type, but got 'i8'}}
async.func @f() -> i8 {
  return
}
