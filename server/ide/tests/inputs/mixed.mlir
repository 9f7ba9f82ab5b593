#id = affine_map<(d0) -> (d0)>
!row = tensor<4xf32>
module {
  memref.global "private" @table : memref<4xi32>
  func.func private @callee(i32) -> i32
  func.func @straight(%a: i32, %flag: i1, %t: !row, %n: index) -> (i32, !row) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %table = memref.get_global @table : memref<4xi32>
    %b = arith.addi %a, %a : i32 // twice
    %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%p = %a, %q = %b) -> (i32, i32) {
      %x = memref.load %table[%i] : memref<4xi32>
      %y = arith.muli %x, %p : i32
      scf.if %flag {
        memref.store %y, %table[%i] : memref<4xi32>
        %z = arith.xori %y, %q : i32
        memref.store %z, %table[%c0] : memref<4xi32>
      }
      scf.yield %y, %q : i32, i32
    }
    %called = call @callee(%r#1) : (i32) -> i32 loc(#here)
    %e = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
        ins(%t : !row) outs(%t : !row) {
    ^bb0(%in: f32, %out: f32):
      %x = math.exp %in : f32
      linalg.yield %x : f32
    } -> !row
    %u = npu.scale %e by 3 : !row
    %v = tosa.abs %u : (!row) -> !row
    %w = "arith.subi"(%called, %r#0) : (i32, i32) -> i32
    npu.repeat 2 times (%carry = %w) : i32 {
      %y = arith.addi %carry, %a : i32
      npu.continue %y : i32
    }
    %last = arith.maxsi %w, %b : i32
    return %last, %v : i32, !row
  }
  func.func @one_line(%a: i32) -> i32 { return %a : i32 }
  func.func @blocks(%a: i32, %flag: i1) -> i32 {
    %one = arith.constant 1 : i32
    %two = arith.addi %one, %one : i32
    %three = arith.addi %two, %one : i32
    cf.cond_br %flag, ^left, ^right
  ^left:
    %l0 = arith.addi %a, %one : i32
    %l1 = arith.muli %l0, %two : i32
    %l2 = arith.subi %l1, %three : i32
    cf.br ^join(%l2 : i32)
  ^right:
    %r0 = arith.andi %a, %one : i32
    %r1 = arith.ori %r0, %two : i32
    %r2 = call @one_line(%r1) : (i32) -> i32
    cf.br ^join(%r2 : i32)
  ^join(%x: i32):
    %j0 = arith.addi %x, %three : i32
    %j1 = arith.addi %j0, %x : i32
    cf.br ^exit
  ^exit:
    %e0 = arith.addi %j1, %j0 : i32
    return %e0 : i32
  }
}
#here = loc("net.py":3:1)

// -----

npu.package @foreign {
  npu.kernel @long(%a: i32, %flag: i1) -> i32 {
    %k0 = npu.mix %a with %a {fast} : i32
    %k1 = npu.mix %k0 with %a label "{" : i32
    %k2 = arith.addi %k1, %k0 : i32
    %k3 = npu.choose %flag {
      %x = npu.mix %k2 with %k1 : i32
      %y = npu.mix %x with %x : i32
      %z = arith.muli %y, %x : i32
      npu.give %z : i32
    } otherwise {
      npu.give %k0 : i32
    }
    %k4 = npu.mix %k3 with %k2 : i32
    npu.jump ^exit
  ^exit:
    %k5 = npu.mix %k4 with %k4 : i32
    npu.done %k5 : i32
  }
  func.func @known(%a: i32) -> i32 {
    %b = arith.addi %a, %a : i32
    return %b : i32
  }
}
%top = "npu.source"() : () -> i32
"npu.sink"(%top) : (i32) -> ()
"func.func"() <{sym_name = "generic", function_type = (i32) -> i32}> ({
^bb0(%a: i32):
  "func.return"(%a) : (i32) -> ()
}) : () -> ()
