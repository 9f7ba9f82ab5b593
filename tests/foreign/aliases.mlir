// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --split-input-file | FileCheck %s
// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --split-input-file --mlir-print-local-scope | mlir-analyzer opt --allow-unregistered-dialect --split-input-file | FileCheck %s --check-prefix=LOCAL

// The aliases inside an unknown dialect's brackets are printed by value, or by a name that the output defines.
// CHECK: #map = affine_map<(d0) -> (d0 * 2)>
// CHECK: "npu.first"() {a = #npu.enc<#map, "#twice", #other>, b = #npu<#map>, c = array<!npu.float: 1.0>, d = #npu.at<loc(#loc)>}
// CHECK-SAME: !npu.desc<tensor<4x!npu.float, #npu.blocked<{order = #map}>>>
// LOCAL: a = #npu.enc<affine_map<(d0) -> (d0 * 2)>, "#twice", #other>
// LOCAL-SAME: d = #npu.at<loc("here")>
#twice = affine_map<(d0) -> (d0 * 2)>
#blocked = #npu.blocked<{order = #twice}>
#here = loc("here")
!real = !npu.float
%0 = "npu.first"() {a = #npu.enc<#twice, "#twice", #other>, b = #npu<#twice>, c = array<!real: 1.0>, d = #npu.at<loc(#here)>}
  : () -> !npu.desc<tensor<4x!real, #blocked>>

// -----

// The name of an alias is no part of a type.
// CHECK: func.func @same(%arg0: !npu.ptr<f32>) -> !npu.ptr<f32>
!real = f32
!also = f32
func.func @same(%p: !npu.ptr<!real>) -> !npu.ptr<!also> {
  return %p : !npu.ptr<!also>
}

// -----

// The same text means another type here.
// CHECK: func.func private @other(!npu.ptr<f64>)
!real = f64
func.func private @other(!npu.ptr<!real>)
