// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// expected-error@+1 {{expected array length greater than 0}}
"t.op"() {a = !spirv.array<0 x f32>} : () -> ()

// -----

// expected-error@+1 {{cannot use 'index' to compose SPIR-V types}}
"t.op"() {a = !spirv.ptr<index, Function>} : () -> ()

// -----

// expected-error@+1 {{offset specification must be given for all members}}
"t.op"() {a = !spirv.struct<(f32 [0], f32)>} : () -> ()

// -----

// expected-error@+1 {{unknown capability: Magic}}
"t.op"() {a = #spirv.vce<v1.0, [Magic], []>} : () -> ()

// -----

// expected-error@+1 {{custom op 'spirv.module' invalid memory_model attribute specification: Vulcan}}
spirv.module Logical Vulcan {}
