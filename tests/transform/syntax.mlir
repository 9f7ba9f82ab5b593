// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module attributes {transform.with_named_sequence} {
  transform.named_sequence @s(%arg0: !transform.any_op {transform.readonly}) {
    transform.yield 
  }
  transform.sequence  failures(propagate) {
  ^bb0(%arg0: !transform.any_op):
    %0 = transform.param.constant 2 : i64 -> !transform.param<i64>
    %1 = get_operand %arg0[except(0, 1)] : (!transform.any_op) -> !transform.any_value
    sequence %arg0, %0 : (!transform.any_op, !transform.param<i64>) failures(suppress) {
    ^bb0(%arg1: !transform.any_op, %arg2: !transform.param<i64>):
    }
    %2 = apply_registered_pass "cse" with options = {"a" = [1 : i64, %0], "b" = true} to %arg0 : (!transform.any_op, !transform.param<i64>) -> !transform.any_op
    %tiled_linalg_op, %loops:2 = transform.structured.tile_using_for %2 tile_sizes [[4], %0] : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    %tiled_op, %forall_op = transform.structured.tile_using_forall %tiled_linalg_op num_threads *(%0) : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op)
    %3 = transform.structured.split %tiled_op after 4  {dimension = 0 : i64} : !transform.any_op
  }
}
