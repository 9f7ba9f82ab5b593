// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --canonicalize | FileCheck %s

// CHECK-LABEL: @static_sizes
// CHECK-NEXT: tensor.extract_slice %arg0[1] [5] [1] : tensor<7xi8> to tensor<5xi8>
// CHECK-NEXT: tensor.cast
func.func @static_sizes(%t: tensor<7xi8>) -> tensor<?xi8> {
  %five = arith.constant 5 : index
  %vague = tensor.cast %t : tensor<7xi8> to tensor<?xi8>
  %part = tensor.extract_slice %vague[1] [%five] [1] : tensor<?xi8> to tensor<?xi8>
  return %part : tensor<?xi8>
}

// CHECK-LABEL: @reshapes_merge
// CHECK-NEXT: tensor.collapse_shape %arg0 {{.*}} : tensor<2x3x5xf32> into tensor<6x5xf32>
// CHECK-NEXT: return
func.func @reshapes_merge(%t: tensor<2x3x5xf32>) -> tensor<6x5xf32> {
  %flat = tensor.collapse_shape %t [[0, 1, 2]] : tensor<2x3x5xf32> into tensor<30xf32>
  %rows = tensor.expand_shape %flat [[0, 1]] output_shape [6, 5] : tensor<30xf32> into tensor<6x5xf32>
  return %rows : tensor<6x5xf32>
}

// CHECK-LABEL: @dynamic_sizes_may_trade
// CHECK-NEXT: tensor.collapse_shape
// CHECK-NEXT: tensor.expand_shape
func.func @dynamic_sizes_may_trade(%t: tensor<?x?xf32>, %m: index, %n: index) -> tensor<?x?xf32> {
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %back = tensor.expand_shape %flat [[0, 1]] output_shape [%m, %n] : tensor<?xf32> into tensor<?x?xf32>
  return %back : tensor<?x?xf32>
}

// CHECK-LABEL: @memory_that_is_never_read
// CHECK-NEXT: return %arg0
func.func @memory_that_is_never_read(%n: index) -> index {
  %zero = arith.constant 0 : index
  %buffer = memref.alloc(%n) : memref<?xindex>
  memref.store %n, %buffer[%zero] : memref<?xindex>
  %size = memref.dim %buffer, %zero : memref<?xindex>
  memref.dealloc %buffer : memref<?xindex>
  return %size : index
}

// CHECK-LABEL: @clone_of_freed_buffer
// CHECK-NEXT: return %arg0
func.func @clone_of_freed_buffer(%buffer: memref<3xf32>) -> memref<3xf32> {
  %copy = bufferization.clone %buffer : memref<3xf32> to memref<3xf32>
  memref.dealloc %buffer : memref<3xf32>
  return %copy : memref<3xf32>
}

// CHECK-LABEL: @writes_to_buffers_stay
// CHECK-NEXT: linalg.fill {{.*}} memref<3xf32>
// CHECK-NEXT: return
func.func @writes_to_buffers_stay(%x: f32, %buffer: memref<3xf32>, %t: tensor<3xf32>) {
  %unused = linalg.fill ins(%x : f32) outs(%t : tensor<3xf32>) -> tensor<3xf32>
  linalg.fill ins(%x : f32) outs(%buffer : memref<3xf32>)
  return
}

// CHECK-LABEL: @element_through_moves
// CHECK-NEXT: vector.extract %arg0[2, 0]
func.func @element_through_moves(%v: vector<3x2xf32>, %x: f32) -> f32 {
  %changed = vector.insert %x, %v[1, 1] : f32 into vector<3x2xf32>
  %turned = vector.transpose %changed, [1, 0] : vector<3x2xf32> to vector<2x3xf32>
  %flat = vector.shape_cast %turned : vector<2x3xf32> to vector<6xf32>
  %element = vector.extract %flat[2] : f32 from vector<6xf32>
  return %element : f32
}

// CHECK-LABEL: @full_mask
// CHECK: vector.load
func.func @full_mask(%buffer: memref<8xf32>, %i: index, %rest: vector<4xf32>) -> vector<4xf32> {
  %nine = arith.constant 9 : index
  %mask = vector.create_mask %nine : vector<4xi1>
  %loaded = vector.maskedload %buffer[%i], %mask, %rest : memref<8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return %loaded : vector<4xf32>
}

// CHECK-LABEL: @a_transpose_needs_equal_sizes
// CHECK: linalg.transpose ins(%cast : memref<?x?xf32>)
// CHECK: linalg.map { math.absf } ins(%arg2 : tensor<4xf32>) outs(%{{.*}} : tensor<4xf32>)
func.func @a_transpose_needs_equal_sizes(%from: memref<4x8xf32>, %to: memref<?x?xf32>, %t: tensor<4xf32>, %init: tensor<?xf32>) -> tensor<?xf32> {
  %buffer = memref.cast %from : memref<4x8xf32> to memref<?x?xf32>
  linalg.transpose ins(%buffer : memref<?x?xf32>) outs(%to : memref<?x?xf32>) permutation = [1, 0]
  %vague = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %mapped = linalg.map { math.absf } ins(%vague : tensor<?xf32>) outs(%init : tensor<?xf32>)
  return %mapped : tensor<?xf32>
}

// CHECK-LABEL: @conflicting_sizes_stay_hidden
// CHECK: linalg.copy ins(%cast : memref<?xf32>) outs(%cast_0 : memref<?xf32>)
// CHECK: memref.copy %cast, %cast_0
func.func @conflicting_sizes_stay_hidden(%four: memref<4xf32>, %five: memref<5xf32>, %fits: i1) {
  %from = memref.cast %four : memref<4xf32> to memref<?xf32>
  %to = memref.cast %five : memref<5xf32> to memref<?xf32>
  scf.if %fits {
    linalg.copy ins(%from : memref<?xf32>) outs(%to : memref<?xf32>)
    memref.copy %from, %to : memref<?xf32> to memref<?xf32>
  }
  return
}
