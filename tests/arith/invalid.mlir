// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%a: i32) {
  // expected-error @+1 {{operand type 'i32' and result type 'i16' are cast incompatible}}
  %0 = arith.extsi %a : i32 to i16
  return
}

// -----

func.func @f(%a: f16) {
  // expected-error @+1 {{operand type 'f16' and result type 'bf16' are cast incompatible}}
  %0 = arith.truncf %a : f16 to bf16
  return
}

// -----

func.func @f(%a: f16) {
  // expected-error @+1 {{operand type 'f16' and result type 'i32' are cast incompatible}}
  %0 = arith.bitcast %a : f16 to i32
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{operand type 'i8' and result type 'i16' are cast incompatible}}
  %0 = arith.index_cast %a : i8 to i16
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{integer return type must be signless}}
  %0 = arith.constant 3 : ui8
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{intializing scalable vectors with elements attribute is not supported unless it's a vector splat}}
  %0 = arith.constant dense<[1, 2]> : vector<[2]xi8>
  return
}

// -----

func.func @f(%c: vector<2xi1>, %a: tensor<2xi8>) {
  // expected-error @+1 {{all non-scalar operands/results must have the same shape and base type}}
  %0 = arith.select %c, %a, %a : vector<2xi1>, tensor<2xi8>
  return
}
