// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%a: i32) {
  // expected-error @+1 {{mismatch in result type bitwidth 16 and operand type bitwidth 32}}
  %0 = spirv.Bitcast %a : i32 to f16
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{has incorrect number of operands: expected 4, but provided 2}}
  %0 = spirv.CompositeConstruct %a, %a : (i32, i32) -> vector<4xi32>
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{execution scope must be 'Workgroup' or 'Subgroup'}}
  %0 = spirv.GroupNonUniformElect <Device> : i1
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{can only be used to model function-level variables. Use spirv.GlobalVariable for module-level variables.}}
  %0 = spirv.Variable : !spirv.ptr<i32, Private>
  return
}

// -----

func.func @f(%a: !spirv.matrix<2 x vector<3xf32>>) {
  // expected-error @+1 {{input matrix rows count must be equal to output matrix columns count}}
  %0 = spirv.Transpose %a : !spirv.matrix<2 x vector<3xf32>> -> !spirv.matrix<2 x vector<3xf32>>
  return
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() -> i32 "None" {
    // expected-error @+1 {{cannot be used in functions returning value}}
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @+1 {{cannot contain external functions without 'Import' linkage_attributes}}
  spirv.func @f() "None" attributes {
    linkage_attributes = #spirv.linkage_attributes<linkage_name = "<Import>", linkage_type = <Export>>
  }
}

// -----

// This is valid: the size of a cluster is unsigned.
func.func @f(%x: f32, %delta: i32) {
  %size = spirv.Constant 2147483648 : i32
  %0 = spirv.GroupNonUniformRotateKHR <Workgroup> %x, %delta, cluster_size(%size) : f32, i32, i32 -> f32
  return
}
