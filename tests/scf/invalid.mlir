// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%c: i1, %a: i8) {
  // expected-error @+1 {{must have an else block if defining values}}
  %0 = scf.if %c -> i8 {
    scf.yield %a : i8
  }
  return
}

// -----

func.func @f(%c: i1, %a: i8) {
  // expected-error @+1 {{along control flow edge from Operation scf.yield to parent: successor operand type #0 'i8' should match successor input type #0 'i16'}}
  %0 = scf.if %c -> i16 {
    scf.yield %a : i8
  } else {
    scf.yield %a : i8
  }
  return
}

// -----

func.func @f(%n: index, %a: i8) {
  // expected-error @+1 {{0-th region iter_arg and 0-th yielded value have different type: 'i8' != 'index'}}
  %0 = scf.for %i = %n to %n step %n iter_args(%x = %a) -> i8 {
    scf.yield %i : index
  }
  return
}

// -----

func.func @f(%c: i1, %a: i8) {
  // expected-error @+1 {{along control flow edge from Operation scf.condition to parent: successor operand type #0 'i1' should match successor input type #0 'i8'}}
  %0 = scf.while (%x = %a) : (i8) -> i8 {
    scf.condition(%c) %c : i1
  } do {
  ^body(%y: i8):
    scf.yield %y : i8
  }
  return
}

// -----

func.func @f(%n: index) {
  %zero = arith.constant 0 : index
  // expected-error @+1 {{constant step operand must be positive}}
  scf.parallel (%i) = (%n) to (%n) step (%zero) {
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{has duplicate case value: 4}}
  scf.index_switch %n
  case 4 {
    scf.yield
  }
  case 4 {
    scf.yield
  }
  default {
  }
  return
}

// -----

func.func @f(%t: tensor<4xi8>) {
  %0 = scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<4xi8> {
    scf.forall.in_parallel {
      // expected-error @+1 {{may only insert into an output block argument}}
      tensor.parallel_insert_slice %t into %t[0] [4] [1] : tensor<4xi8> into tensor<4xi8>
    }
  }
  return
}

// -----

func.func @f(%n: index) {
  %0 = arith.addi %i, %n : index
  // expected-error @+1 {{region entry argument '%i' is already in use}}
  scf.for %i = %n to %n step %n {
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{Device Mapping array attribute}}
  scf.forall (%i) in (%n) {} {mapping = ["x"]}
  return
}
