// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%a: i32) {
  // expected-error @+1 {{'missing' does not reference a valid function}}
  call @missing(%a) : (i32) -> ()
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{incorrect number of operands for callee}}
  call @f() : () -> ()
  return
}

// -----

func.func @f(%a: i32, %b: i8) {
  // expected-error @+1 {{operand type mismatch: expected operand type 'i32', but provided 'i8' for operand number 0}}
  call @f(%b, %a) : (i8, i32) -> ()
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{incorrect number of results for callee}}
  %0 = call @f(%a) : (i32) -> i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{reference to function with mismatched type}}
  %0 = constant @f : (i8) -> ()
  return
}

// -----

func.func @f(%a: i8) -> i32 {
  // expected-error @+1 {{type of return operand 0 ('i8') doesn't match function result type ('i32') in function @f}}
  return %a : i8
}

// -----

func.func @f() -> i32 {
  // expected-error @+1 {{has 0 operands, but enclosing function (@f) returns 1}}
  return
}
