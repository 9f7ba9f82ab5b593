// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// expected-error@+1 {{struct without a body only allowed in a recursive struct}}
"t.op"() {a = !llvm.struct<"s">} : () -> ()

// -----

// expected-error@+1 {{identified type already used with a different body}}
"t.op"() {a = [!llvm.struct<"s", (i8)>, !llvm.struct<"s", (i16)>]} : () -> ()

// -----

// expected-error@+1 {{unknown LLVM type: pointer}}
"t.op"() {a = !llvm.array<2 x pointer>} : () -> ()

// -----

// expected-error@+1 {{custom op 'llvm.func' failed to construct function type: expected LLVM type for function arguments}}
llvm.func @f(index)

// -----

// expected-error@+1 {{custom op 'llvm.mlir.global' type can only be omitted for string globals}}
llvm.mlir.global @g(1 : i32)
