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

// CHECK-LABEL: @a_pad_that_shifts
// CHECK: tensor.pad %arg0 low[1] high[-1]
func.func @a_pad_that_shifts(%t: tensor<4xi8>, %filler: i8) -> tensor<4xi8> {
  %shifted = tensor.pad %t low[1] high[-1] { ^bb0(%i: index): tensor.yield %filler : i8 } : tensor<4xi8> to tensor<4xi8>
  return %shifted : tensor<4xi8>
}

// CHECK-LABEL: @pads_merge_in_an_affine_loop
// CHECK: %[[SUM:.*]] = affine.apply #{{.*}}(%arg2)
// CHECK-NEXT: tensor.pad %arg0 low[%[[SUM]]] high[0]
func.func @pads_merge_in_an_affine_loop(%t: tensor<4xi8>, %filler: i8) {
  affine.for %n = 0 to 8 {
    %once = tensor.pad %t low[%n] high[0] { ^bb0(%i: index): tensor.yield %filler : i8 } : tensor<4xi8> to tensor<?xi8>
    %twice = tensor.pad %once low[2] high[0] { ^bb0(%i: index): tensor.yield %filler : i8 } : tensor<?xi8> to tensor<?xi8>
    "test.use"(%twice) : (tensor<?xi8>) -> ()
  }
  return
}

// CHECK-LABEL: @an_element_written_as_a_vector
// CHECK: vector.extract %{{.*}}[2, 1] : vector<1xi8> from vector<4x3xi8>
func.func @an_element_written_as_a_vector(%column: vector<4x1xi8>) -> vector<1xi8> {
  %matrix = vector.broadcast %column : vector<4x1xi8> to vector<4x3xi8>
  %element = vector.extract %matrix[2, 1] : vector<1xi8> from vector<4x3xi8>
  return %element : vector<1xi8>
}

// CHECK-LABEL: @vectors_that_do_not_fit
// CHECK: vector.transfer_read
// CHECK: vector.maskedload
// CHECK: vector.shape_cast
func.func @vectors_that_do_not_fit(%t: tensor<4xf32>, %v: vector<4xf32>, %x: f32, %row: memref<16xf32>, %rest: vector<2x2xf32>, %s: vector<1x[4]xf32>) -> (vector<4xi32>, vector<2x2xf32>, vector<[1]x[4]x1xf32>) {
  %zero = arith.constant 0 : index
  %written = vector.transfer_write %v, %t[%zero] : vector<4xf32>, tensor<4xf32>
  %bits = vector.transfer_read %written[%zero], %x : tensor<4xf32>, vector<4xi32>
  %all = arith.constant dense<true> : vector<2x2xi1>
  %square = vector.maskedload %row[%zero], %all, %rest : memref<16xf32>, vector<2x2xi1>, vector<2x2xf32> into vector<2x2xf32>
  %repeated = vector.broadcast %s : vector<1x[4]xf32> to vector<[1]x[4]xf32>
  %reshaped = vector.shape_cast %repeated : vector<[1]x[4]xf32> to vector<[1]x[4]x1xf32>
  return %bits, %square, %reshaped : vector<4xi32>, vector<2x2xf32>, vector<[1]x[4]x1xf32>
}

// CHECK-LABEL: @a_buffer_whose_address_is_taken
// CHECK: memref.load
func.func @a_buffer_whose_address_is_taken(%t: tensor<f32>) -> f32 {
  %buffer = bufferization.to_buffer %t : tensor<f32> to memref<f32>
  %address = memref.extract_aligned_pointer_as_index %buffer : memref<f32> -> index
  "test.overwrite"(%address) : (index) -> ()
  %element = memref.load %buffer[] : memref<f32>
  return %element : f32
}

// CHECK-LABEL: @a_mapped_loop_keeps_its_dimensions
// CHECK: scf.parallel (%arg1, %arg2)
#x = #gpu.loop_dim_map<processor = block_x, map = (d0) -> (d0), bound = (d0) -> (d0)>
#y = #gpu.loop_dim_map<processor = block_y, map = (d0) -> (d0), bound = (d0) -> (d0)>
func.func @a_mapped_loop_keeps_its_dimensions(%n: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.parallel (%i, %j) = (%zero, %zero) to (%one, %n) step (%one, %one) {
    "test.use"(%i, %j) : (index, index) -> ()
  } {mapping = [#x, #y]}
  return
}

// CHECK-LABEL: @a_size_that_bounds_an_affine_loop
// CHECK: tensor.dim
func.func @a_size_that_bounds_an_affine_loop(%t: tensor<*xi8>, %shape: tensor<1xindex>) {
  %zero = arith.constant 0 : index
  %row = tensor.reshape %t(%shape) : (tensor<*xi8>, tensor<1xindex>) -> tensor<?xi8>
  affine.for %i = 0 to 4 {
    %size = tensor.dim %row, %zero : tensor<?xi8>
    affine.for %j = 0 to %size {
      "test.use"(%j) : (index) -> ()
    }
  }
  return
}

// CHECK-LABEL: @a_softmax_of_conflicting_sizes
// CHECK: linalg.softmax {{.*}} -> tensor<?xf32>
func.func @a_softmax_of_conflicting_sizes(%four: tensor<4xf32>, %five: tensor<5xf32>) -> tensor<?xf32> {
  %from = tensor.cast %four : tensor<4xf32> to tensor<?xf32>
  %to = tensor.cast %five : tensor<5xf32> to tensor<?xf32>
  %result = linalg.softmax dimension(0) ins(%from : tensor<?xf32>) outs(%to : tensor<?xf32>) -> tensor<?xf32>
  return %result : tensor<?xf32>
}

// The element at 0 is known, and that at 1 may be the one with the unknown position.
// CHECK-LABEL: @long_chain
// CHECK-NEXT: %[[BASE:.*]] = vector.insert %arg2, %arg0 [%arg3]
// CHECK-NEXT: %[[SECOND:.*]] = vector.extract %[[BASE]][1]
// CHECK-NEXT: return %arg1, %[[SECOND]]
func.func @long_chain(%v: vector<32xi8>, %x: i8, %other: i8, %at: index) -> (i8, i8) {
  %0 = vector.insert %other, %v[%at] : i8 into vector<32xi8>
  %1 = vector.insert %x, %0[0] : i8 into vector<32xi8>
  %2 = vector.insert %other, %1[2] : i8 into vector<32xi8>
  %3 = vector.insert %other, %2[3] : i8 into vector<32xi8>
  %4 = vector.insert %other, %3[4] : i8 into vector<32xi8>
  %5 = vector.insert %other, %4[5] : i8 into vector<32xi8>
  %6 = vector.insert %other, %5[6] : i8 into vector<32xi8>
  %7 = vector.insert %other, %6[7] : i8 into vector<32xi8>
  %8 = vector.insert %other, %7[8] : i8 into vector<32xi8>
  %9 = vector.insert %other, %8[9] : i8 into vector<32xi8>
  %10 = vector.insert %other, %9[10] : i8 into vector<32xi8>
  %11 = vector.insert %other, %10[11] : i8 into vector<32xi8>
  %12 = vector.insert %other, %11[12] : i8 into vector<32xi8>
  %13 = vector.insert %other, %12[13] : i8 into vector<32xi8>
  %14 = vector.insert %other, %13[14] : i8 into vector<32xi8>
  %15 = vector.insert %other, %14[15] : i8 into vector<32xi8>
  %16 = vector.insert %other, %15[16] : i8 into vector<32xi8>
  %17 = vector.insert %other, %16[17] : i8 into vector<32xi8>
  %18 = vector.insert %other, %17[18] : i8 into vector<32xi8>
  %19 = vector.insert %other, %18[19] : i8 into vector<32xi8>
  %first = vector.extract %19[0] : i8 from vector<32xi8>
  %second = vector.extract %19[1] : i8 from vector<32xi8>
  return %first, %second : i8, i8
}
