// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%s: !shape.shape) {
  // expected-error @+1 {{if at least one of the operands can hold error values then the result must be of type `size` to propagate them}}
  %0 = shape.rank %s : !shape.shape -> index
  return
}

// -----

func.func @f(%t: tensor<2x3xi8>) {
  // expected-error @+1 {{inferred type(s) 'tensor<2xindex>' are incompatible with return type(s) of operation 'tensor<4xindex>'}}
  %0 = shape.shape_of %t : tensor<2x3xi8> -> tensor<4xindex>
  return
}

// -----

// This is valid.
func.func @f(%s: !shape.shape) {
  %0 = shape.to_extent_tensor %s : !shape.shape -> tensor<*xindex>
  return
}
