// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --canonicalize | FileCheck %s

// CHECK-LABEL: @straightened
// CHECK-NEXT: return %arg1
func.func @straightened(%x: i32, %y: i32) -> i32 {
  %flag = arith.constant 7 : i8
  cf.switch %flag : i8, [default: ^end(%x : i32), 7: ^hop]
^hop:
  cf.br ^end(%y : i32)
^end(%result: i32):
  return %result : i32
}

// CHECK-LABEL: @dead_cycle
// CHECK-NOT: arith.muli
// CHECK: ^bb1:
// CHECK-NOT: arith.muli
func.func @dead_cycle(%start: i32) {
  cf.br ^loop(%start : i32)
^loop(%power: i32):
  %next = arith.muli %power, %power : i32
  %again = "probe.poll"() : () -> i1
  cf.cond_br %again, ^loop(%next : i32), ^done
^done:
  return
}

// CHECK-LABEL: @endless_loop_stays
// CHECK: cf.br
func.func @endless_loop_stays() {
  cf.br ^ping
^ping:
  cf.br ^pong
^pong:
  cf.br ^ping
}

// CHECK-LABEL: @nested_conditions
// CHECK: arith.select %arg0, %arg1, %false
// CHECK-NEXT: scf.if
// CHECK-NEXT: "probe.hit"
func.func @nested_conditions(%outer: i1, %inner: i1) {
  scf.if %outer {
    scf.if %inner {
      "probe.hit"() : () -> ()
    }
  }
  return
}

// CHECK-LABEL: @invariant_carried_value
// CHECK: iter_args(%arg3 = %arg1) -> (f32)
// CHECK-NEXT: arith.addf %arg3, %arg1
func.func @invariant_carried_value(%n: index, %x: f32) -> (f32, f32) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %r:2 = scf.for %i = %zero to %n step %one iter_args(%sum = %x, %step = %x) -> (f32, f32) {
    %next = arith.addf %sum, %step : f32
    scf.yield %next, %step : f32, f32
  }
  return %r#0, %r#1 : f32, f32
}

// CHECK-LABEL: @single_thread
// CHECK-NEXT: tensor.insert_slice %arg0 into %arg1[3] [2] [1]
func.func @single_thread(%part: tensor<2xf32>, %whole: tensor<9xf32>) -> tensor<9xf32> {
  %r = scf.forall (%i) = (3) to (4) step (1) shared_outs(%out = %whole) -> (tensor<9xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [2] [1] : tensor<2xf32> into tensor<9xf32>
    }
  }
  return %r : tensor<9xf32>
}

// CHECK-LABEL: @composed_maps
// CHECK: affine.load %arg0[%arg1 * 3 + 3]
func.func @composed_maps(%buffer: memref<64xf32>) {
  affine.for %i = 0 to 8 {
    %next = affine.apply affine_map<(d) -> (d mod 8 + 1)>(%i)
    %value = affine.load %buffer[%next * 3] : memref<64xf32>
    "probe.use"(%value) : (f32) -> ()
  }
  return
}

// CHECK-LABEL: @assumption_that_holds
// CHECK-NEXT: "probe.hit"
func.func @assumption_that_holds(%t: tensor<?x5xf32>, %row: tensor<5xf32>) {
  %a = shape.shape_of %t : tensor<?x5xf32> -> tensor<2xindex>
  %b = shape.shape_of %row : tensor<5xf32> -> tensor<1xindex>
  %witness = shape.cstr_broadcastable %a, %b : tensor<2xindex>, tensor<1xindex>
  shape.assuming %witness {
    "probe.hit"() : () -> ()
  }
  return
}

// CHECK-LABEL: @effects
// CHECK-NEXT: llvm.load volatile
// CHECK-NEXT: llvm.inline_asm "store"
// CHECK-NEXT: gpu.barrier
// CHECK-NEXT: return
func.func @effects(%address: !llvm.ptr) {
  %plain = llvm.load %address : !llvm.ptr -> i16
  %observed = llvm.load volatile %address : !llvm.ptr -> i16
  llvm.inline_asm "nop", "r" %address : (!llvm.ptr) -> ()
  llvm.inline_asm "store", "r,~{memory}" %address : (!llvm.ptr) -> ()
  gpu.barrier
  gpu.barrier
  return
}

// CHECK-LABEL: @regions_in_a_row
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2(%arg1 : i8)
// CHECK: ^bb2(%[[FIRST:.*]]: i8):
// CHECK-NEXT: "test.between"
// CHECK-NEXT: cf.cond_br %arg0, ^bb3, ^bb4(%[[FIRST]] : i8)
// CHECK: ^bb4(%[[SECOND:.*]]: i8):
// CHECK-NEXT: return %[[SECOND]]
func.func @regions_in_a_row(%c: i1, %x: i8) -> i8 {
  %first = scf.execute_region -> i8 {
    cf.cond_br %c, ^work, ^skip
  ^work:
    %new = "test.first"() : () -> i8
    scf.yield %new : i8
  ^skip:
    scf.yield %x : i8
  }
  "test.between"() : () -> ()
  %second = scf.execute_region -> i8 {
    cf.cond_br %c, ^work, ^skip
  ^work:
    %new = "test.second"() : () -> i8
    scf.yield %new : i8
  ^skip:
    scf.yield %first : i8
  }
  return %second : i8
}
