// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --canonicalize | FileCheck %s

// Texts that are awkward to edit. The soundness tests try each action on them, as on every file in this folder.

// CHECK-LABEL: @masked_op_has_no_result_name
// CHECK-NEXT: vector.reduction
func.func @masked_op_has_no_result_name(%v: vector<4xi8>) -> i8 {
  %all = vector.constant_mask [4] : vector<4xi1>
  %sum = vector.mask %all { vector.reduction <add>, %v : vector<4xi8> into i8 } : vector<4xi1> -> i8
  return %sum : i8
}

// CHECK-LABEL: @usual_entry_label_is_taken
// CHECK-NEXT: return %arg0
func.func @usual_entry_label_is_taken(%x: i8) -> i8 {
  cf.br ^bb0
^bb0:
  return %x : i8
}

// CHECK-LABEL: @short_name_in_a_generic_op
func.func @short_name_in_a_generic_op() {
  "probe.repeat"() ({
    call @short_name_in_a_generic_op() : () -> ()
    "probe.end"() : () -> ()
  }) : () -> ()
  return
}

// CHECK-LABEL: @block_becomes_empty
// CHECK: ^bb0:
func.func @block_becomes_empty() {
  "probe.scope"() ({
    %unused = arith.constant 1 : i8
  }) : () -> ()
  return
}

// CHECK-LABEL: @loop_takes_its_types_from_operands
func.func @loop_takes_its_types_from_operands(%x: tensor<i1>) -> tensor<*xi1> {
  %vague = tosa.logical_not %x : (tensor<i1>) -> tensor<*xi1>
  %last = tosa.while_loop (%flag = %vague) : (tensor<*xi1>) -> tensor<*xi1> {
    tosa.yield %x : tensor<i1>
  } do {
  ^bb0(%flag: tensor<*xi1>):
    %next = tosa.logical_not %flag : (tensor<*xi1>) -> tensor<*xi1>
    tosa.yield %next : tensor<*xi1>
  }
  return %last : tensor<*xi1>
}

// CHECK-LABEL: @parts_that_a_parent_needs
// CHECK: omp.loop_nest
// CHECK: spirv.mlir.merge
func.func @parts_that_a_parent_needs(%n: i32) {
  omp.simd {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  spirv.mlir.selection {
    spirv.Branch ^exit
  ^exit:
    spirv.Return
  ^merge:
    spirv.mlir.merge
  }
  return
}

// CHECK-LABEL: @comment_in_a_terminator_that_may_be_left_out
func.func @comment_in_a_terminator_that_may_be_left_out(%n: index, %part: tensor<1xi8>, %whole: tensor<4xi8>) {
  %unused = scf.forall (%i) in (%n) shared_outs(%out = %whole) -> tensor<4xi8> {
    scf.forall.in_parallel {
      // Kept.
      tensor.parallel_insert_slice %part into %out[%i] [1] [1] : tensor<1xi8> into tensor<4xi8>
    }
  }
  return
}
