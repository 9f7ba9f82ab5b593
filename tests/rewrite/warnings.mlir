// RUN: mlir-analyzer check --format short %s 2>&1 | FileCheck %s

func.func @trouble(%buffer: memref<4x?xi8>, %t: tensor<4xi8>, %v: vector<4xi8>, %n: index) {
  %zero = arith.constant 0 : index
  %three = arith.constant 3 : index
  %four = arith.constant 4 : index
  // CHECK: division by zero
  %0 = affine.apply affine_map<()[s0, s1] -> (s0 mod s1 + 1)>()[%n, %zero]
  // CHECK-NEXT: index 4 is out of bounds for dimension 0 of memref<4x?xi8>
  %1 = affine.load %buffer[%three + 1, %n] : memref<4x?xi8>
  // CHECK-NEXT: index 4 is out of bounds for dimension 0 of tensor<4xi8>
  %2 = tensor.extract_slice %t[%three] [2] [1] : tensor<4xi8> to tensor<2xi8>
  // CHECK-NEXT: index 4 is out of bounds for dimension 0 of vector<4xi8>
  %3 = vector.extract %v[%four] : i8 from vector<4xi8>
  %least = "tosa.const"() <{values = dense<-2147483648> : tensor<1xi32>}> : () -> tensor<1xi32>
  // CHECK-NEXT: overflows a signed 32-bit integer
  %4 = tosa.abs %least : (tensor<1xi32>) -> tensor<1xi32>
  %eight = "tosa.const"() <{values = dense<8> : tensor<1xi8>}> : () -> tensor<1xi8>
  // CHECK-NEXT: shift by 8
  %5 = tosa.logical_right_shift %t, %eight : (tensor<4xi8>, tensor<1xi8>) -> tensor<4xi8>
  return
}

// CHECK-NOT: warning[
func.func @no_trouble(%buffer: memref<4x?xi8>, %t: tensor<4xi8>, %v: vector<[4]xi8>, %n: index) {
  %zero = arith.constant 0 : index
  %four = arith.constant 4 : index
  %0 = affine.load %buffer[3, %four] : memref<4x?xi8>
  %1 = tensor.extract_slice %t[%four] [%zero] [1] : tensor<4xi8> to tensor<?xi8>
  %2 = tensor.extract_slice %t[%four] [%n] [1] : tensor<4xi8> to tensor<?xi8>
  %3 = vector.extract %v[%four] : i8 from vector<[4]xi8>
  return
}
