func.func @mask(%x: tensor<4xi1>, %n: i32) -> i32 {
  %not = tosa.logical_not %x : (tensor<4xi1>) -> tensor<5xi1>
  %twice = arith.adi %n, %n : i32
  return %twise : i32
}
