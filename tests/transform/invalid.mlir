// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{expects the parent symbol table to have the 'transform.with_named_sequence' attribute}}
transform.named_sequence @alone(%a: !transform.any_op) {
  transform.yield
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%a: !transform.any_op) {
    // expected-error @+1 {{does not reference a named transform sequence}}
    transform.include @missing failures(propagate) (%a) : (!transform.any_op) -> ()
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-error @+1 {{argument #0 is consumed in the body but is not marked as such}}
  transform.named_sequence @main(%op: !transform.any_op {transform.readonly}) {
    transform.loop.unroll %op {factor = 2} : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%op: !transform.any_op {transform.consumed}) {
    // expected-error @+1 {{only supports integer types with width <=64}}
    %0 = transform.param.constant 1.0 -> !transform.param<f32>
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%op: !transform.any_op {transform.consumed}) {
    // expected-error @+1 {{transform requires empty or size-3 grid_dims}}
    %0 = transform.gpu.map_forall_to_blocks %op grid_dims = [4] : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%op: !transform.any_op {transform.consumed}) {
    // expected-error @+1 {{expects transpose to be a permutation}}
    %0 = transform.structured.hoist_pad %op by 1 loops, transpose by [1, 1] : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%op: !transform.any_op {transform.consumed}) {
    // expected-error @+1 {{expects all results type to be the same}}
    %0:3 = "transform.structured.multitile_sizes"(%op) <{dimension = 0, target_size = 4}> : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.param<i64>)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%op: !transform.any_op {transform.consumed}) {
    // expected-error @+1 {{unsupported alloc op}}
    %0:2 = transform.structured.bufferize_to_allocation %op {alloc_op = "x"} : !transform.any_op
    transform.yield
  }
}

// -----

// This is valid: an operand may stand at any depth of an option.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @run(%root: !transform.any_op, %size: !transform.any_param) {
    %0 = transform.apply_registered_pass "tile" with options = {"sizes" = [[%size]]} to %root
      : (!transform.any_op, !transform.any_param) -> !transform.any_op
    transform.yield
  }
}
