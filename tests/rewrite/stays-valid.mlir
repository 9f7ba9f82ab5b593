// RUN: mlir-analyzer opt %s --loop-invariant-code-motion --cse --canonicalize | FileCheck %s

// Only the third loop may go, although the first is dead and the second runs once.
// CHECK-LABEL: @contained_loops
// CHECK: acc.loop
// CHECK-NEXT: scf.for
// CHECK-NEXT: scf.for
// CHECK-NEXT: }
func.func @contained_loops(%n: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  acc.loop {
    scf.for %i = %zero to %n step %one {
      scf.for %j = %zero to %one step %one {
        scf.for %k = %j to %n step %one {
        }
      }
    }
    acc.yield
  } attributes {collapse = [2], collapseDeviceType = [#acc.device_type<none>], independent = [#acc.device_type<none>]}
  return
}

// CHECK-LABEL: @window_leaves_input
// CHECK: linalg.conv_1d ins({{.*}} : memref<?xf32>, memref<3xf32>)
// CHECK: linalg.conv_1d ins({{.*}} : memref<10xf32>, memref<3xf32>)
func.func @window_leaves_input(%short: memref<9xf32>, %long: memref<10xf32>, %k: memref<3xf32>, %out: memref<8xf32>) {
  %a = memref.cast %short : memref<9xf32> to memref<?xf32>
  linalg.conv_1d ins(%a, %k : memref<?xf32>, memref<3xf32>) outs(%out : memref<8xf32>)
  %b = memref.cast %long : memref<10xf32> to memref<?xf32>
  linalg.conv_1d ins(%b, %k : memref<?xf32>, memref<3xf32>) outs(%out : memref<8xf32>)
  return
}

// CHECK-LABEL: @result_too_large
// CHECK-NEXT: linalg.conv_1d {{.*}} -> tensor<?xf32>
func.func @result_too_large(%in: tensor<9xf32>, %k: tensor<3xf32>, %out: tensor<?xf32>) -> tensor<8xf32> {
  %r = linalg.conv_1d ins(%in, %k : tensor<9xf32>, tensor<3xf32>) outs(%out : tensor<?xf32>) -> tensor<?xf32>
  %cast = tensor.cast %r : tensor<?xf32> to tensor<8xf32>
  return %cast : tensor<8xf32>
}
