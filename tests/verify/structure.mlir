// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

func.func @f(%a: i32) {
  // expected-error @+1 {{operand #1 does not dominate this use}}
  %0 = arith.addi %a, %1 : i32
  %1 = arith.addi %a, %a : i32
  return
}

// -----

func.func @f(%c: i1) {
  cf.cond_br %c, ^a, ^b
^a:
  %0 = arith.constant 1 : i8
  cf.br ^b
^b:
  // expected-error @+1 {{operand #0 does not dominate this use}}
  %1 = arith.addi %0, %0 : i8
  return
}

// -----

// This is valid.
func.func @f(%c: i1) {
  return
^dead:
  %0 = arith.addi %1, %1 : i8
  %1 = arith.constant 1 : i8
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{block with no terminator, has %0 = "arith.constant"() <{value = 1 : i8}> : () -> i8}}
  %0 = arith.constant 1 : i8
}

// -----

func.func @f() {
  // expected-error @+1 {{must be the last operation in the parent block}}
  return
  return
}

// -----

// expected-error @+1 {{entry block of region may not have predecessors}}
func.func @f() {
^entry:
  cf.br ^entry
}

// -----

// expected-error @+1 {{empty block: expect at least a terminator}}
func.func @f() {
  cf.br ^next
^next:
}

// -----

func.func private @twice()
// expected-error @+1 {{redefinition of symbol named 'twice'}}
func.func private @twice()

// -----

// expected-error @+1 {{symbol declaration cannot have public visibility}}
func.func @declared(i32)

// -----

// expected-error @+1 {{type of entry block argument #0('i16') must match the type of the corresponding argument in function signature('i8')}}
"func.func"() <{sym_name = "f", function_type = (i8) -> ()}> ({
^entry(%a: i16):
  func.return
}) : () -> ()

// -----

// expected-error @+1 {{arguments may only have dialect attributes}}
func.func private @f(i32 {plain})

// -----

func.func @f(%a: i32) {
  "builtin.module"() ({
    // expected-error @+1 {{using value defined outside the region}}
    %0 = arith.addi %a, %a : i32
  }) : () -> ()
  return
}

// -----

// expected-error @+1 {{can only contain attributes with dialect-prefixed names, found: 'plain'}}
module attributes {plain} {
}

// -----

// This is valid.
func.func @f(%a: i32) {
  "foreign.graph"() ({
    %0 = "foreign.use"(%1) : (i32) -> i32
    %1 = "foreign.make"() : () -> i32
  }) : () -> ()
  return
}
