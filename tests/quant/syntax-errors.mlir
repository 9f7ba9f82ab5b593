// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// expected-error@+1 {{illegal storage type size: 40}}
"t.op"() {a = !quant.uniform<i40:f32, 1.0>} : () -> ()

// -----

// expected-error@+1 {{illegal storage type maximum: 16}}
"t.op"() {a = !quant.uniform<u4<0:16>:f32, 1.0>} : () -> ()

// -----

// expected-error@+1 {{scale 7.000000e+04 out of expressed type range [5.960464e-08, 6.550400e+04]}}
"t.op"() {a = !quant.uniform<i8:f16, 70000.0>} : () -> ()

// -----

// expected-error@+1 {{illegal block size: 0}}
"t.op"() {a = !quant.uniform<i8:f32:{0:0}, {1.0}>} : () -> ()
