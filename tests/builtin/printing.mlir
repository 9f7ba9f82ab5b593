// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --mlir-print-debuginfo | FileCheck %s

// The properties of an unknown op call for no alias.
// CHECK-NOT: #map
// CHECK: <{order = affine_map<(d0) -> (d0)>}>
"npu.shuffle"() <{order = affine_map<(d0) -> (d0)>}> : () -> ()

// CHECK: affine.for %arg0 loc("loop.c":2:9) = 0 to 4
affine.for %i loc("loop.c":2:9) = 0 to 4 {
}

// CHECK: #gpu.kernel_metadata<"a", () -> (), metadata = {}>, #gpu.kernel_metadata<"b", () -> ()>
"npu.link"() {table = #gpu.kernel_table<[#gpu.kernel_metadata<"b", () -> ()>, #gpu.kernel_metadata<"a", () -> (), metadata = {}>]>} : () -> ()
