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
