// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%a: i32) {
  // expected-error @+1 {{expected 2 operands, but found 1}}
  %0 = "arith.addi"(%a) : (i32) -> i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{requires one result}}
  "arith.addi"(%a, %a) : (i32, i32) -> ()
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{requires zero regions}}
  %0 = "arith.addi"(%a, %a) ({}) : (i32, i32) -> i32
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @+1 {{operand #0 must be signless-integer-like, but got 'f32'}}
  %0 = arith.addi %a, %a : f32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{requires attribute 'predicate'}}
  %0 = "arith.cmpi"(%a, %a) : (i32, i32) -> i1
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{result #0 must be bool-like, but got 'i8'}}
  %0 = "arith.cmpi"(%a, %a) <{predicate = 0}> : (i32, i32) -> i8
  return
}

// -----

func.func @f(%a: tensor<?xi8>) {
  // expected-error @+1 {{inferred type(s) 'tensor<?xi8>' are incompatible with return type(s) of operation 'tensor<3xi8>'}}
  %0 = "arith.addi"(%a, %a) : (tensor<?xi8>, tensor<?xi8>) -> tensor<3xi8>
  return
}

// -----

func.func @f(%a: i8, %b: i16) {
  // expected-error @+1 {{requires the same type for all operands and results}}
  %0 = "arith.addi"(%a, %b) : (i8, i16) -> i8
  return
}

// -----

func.func @f(%a: vector<2xi8>) {
  // expected-error @+1 {{requires the same shape for all operands and results}}
  %0 = arith.extsi %a : vector<2xi8> to vector<3xi16>
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{operand count (1) does not match with the total size (2) specified in attribute 'operandSegmentSizes'}}
  %0 = "memref.alloc"(%n) <{operandSegmentSizes = array<i32: 1, 1>}> : (index) -> memref<?xi8>
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{attribute 'alignment' failed to satisfy constraint: 64-bit signless integer attribute whose value is positive and whose value is a power of two > 0}}
  %0 = "memref.alloc"() <{alignment = -4, operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i8>
  return
}
