// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%a: i32) {
  // expected-error @+1 {{new register size must be multiple of 8}}
  nvvm.setmaxregister increase 30
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{match.sync 'any' returns an i32}}
  %0 = nvvm.match.sync any %a, %a : i32 -> !llvm.struct<(i32, i1)>
  return
}

// -----

func.func @f(%n: i32, %p: i1) {
  // expected-error @+1 {{vote.sync 'ballot' returns an i32}}
  %0 = nvvm.vote.sync ballot %n, %p -> i1
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{the only supported uniform cache level is L1}}
  nvvm.prefetch level = L2 uniform, %p : !llvm.ptr
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{abs attribute is supported only for f32 type}}
  %0 = nvvm.redux.sync add %n, %n {abs = true} : i32 -> i32
  return
}
