// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  func.func private @f(!quant.any<u4<1:9>:f16>, !quant.calibrated<f32<-1.000000e+00:2.000000e+00>>, !quant.uniform<i8:f32, 5.000000e-01:-3>, tensor<2x!quant.uniform<u8:f32:0, {1.000000e+00,2.000000e+00:7}>>, tensor<2x4x!quant.uniform<i8:f32:{0:1, 1:2}, {{1.000000e+00, 1.000000e-01:1}, {3.000000e+00, 4.000000e+00}}>>)
}
