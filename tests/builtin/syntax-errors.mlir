// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// expected-error@+1 {{invalid tensor element type}}
"t.op"() {a = tensor<2xtuple<>>} : () -> ()

// -----

// expected-error@+1 {{cannot apply encoding to unranked tensor}}
"t.op"() {a = tensor<*xf32, 1>} : () -> ()

// -----

// expected-error@+1 {{expected the number of strides to match the rank}}
"t.op"() {a = memref<2xf32, strided<[1, 1]>>} : () -> ()

// -----

// expected-error@+1 {{multiple memory spaces specified in memref type}}
"t.op"() {a = memref<2xf32, 1, 2>} : () -> ()

// -----

// expected-error@+1 {{vector types must have positive constant sizes but got 0, 4}}
"t.op"() {a = vector<0x[4]xf32>} : () -> ()

// -----

// expected-error@+1 {{missing ']' closing scalable dimension}}
"t.op"() {a = vector<[4xf32>} : () -> ()

// -----

// expected-error@+1 {{invalid element type for complex}}
"t.op"() {a = complex<index>} : () -> ()

// -----

// expected-error@+1 {{integer bitwidth is limited to 16777215 bits}}
"t.op"() {a = i99999999} : () -> ()

// -----

// expected-error@+1 {{integer constant out of range for attribute}}
"t.op"() {a = 256 : i8} : () -> ()

// -----

// expected-error@+1 {{negative integer literal not valid for unsigned integer type}}
"t.op"() {a = -1 : ui8} : () -> ()

// -----

// expected-error@+1 {{unexpected decimal integer literal for a floating point value}}
"t.op"() {a = 1 : f32} : () -> ()

// -----

// expected-error@+1 {{hexadecimal float constant out of range for type}}
"t.op"() {a = 0x10000 : f16} : () -> ()

// -----

// expected-error@+1 {{unknown escape in string literal}}
"t.op"() {a = "a\q"} : () -> ()

// -----

// expected-error@+1 {{duplicate key 'a' in dictionary attribute}}
"t.op"() {a = {a, a}} : () -> ()

// -----

// expected-error@+1 {{inferred shape of elements literal ([2]) does not match type ([3])}}
"t.op"() {a = dense<[1, 2]> : tensor<3xi8>} : () -> ()

// -----

// expected-error@+1 {{tensor literal is invalid; ranks are not consistent between elements}}
"t.op"() {a = dense<[[1], 2]> : tensor<2xi8>} : () -> ()

// -----

// expected-error@+1 {{elements hex data size is invalid for provided type: 'tensor<3xi8>'}}
"t.op"() {a = dense<"0x0102"> : tensor<3xi8>} : () -> ()

// -----

// expected-error@+1 {{elements literal type must have static shape}}
"t.op"() {a = dense<1> : tensor<?xi8>} : () -> ()

// -----

// expected-error@+1 {{sparse index #0 is not contained within the value shape, with index=[2], and type='tensor<2xi8>'}}
"t.op"() {a = sparse<[[2]], [1]> : tensor<2xi8>} : () -> ()

// -----

// expected-error@+1 {{element type bitwidth must be a multiple of 8}}
"t.op"() {a = array<i4: 1>} : () -> ()

// -----

// expected-error@+1 {{redefinition of identifier 'i'}}
"t.op"() {a = affine_map<(i, i) -> ()>} : () -> ()

// -----

// expected-error@+1 {{non-affine expression: at least one of the multiply operands has to be either a constant or symbolic}}
"t.op"() {a = affine_map<(i, j) -> (i * j)>} : () -> ()

// -----

// expected-error@+1 {{missing right operand of binary operator}}
"t.op"() {a = affine_map<(i) -> (i +)>} : () -> ()

// -----

// expected-error@+1 {{expected '== affine-expr' or '>= affine-expr' at end of affine constraint}}
"t.op"() {a = affine_set<(i) : (i > 0)>} : () -> ()

// -----

// expected-error@+1 {{referenced attribute does not match previous definition: 1 : i64}}
"t.op"() {a = [distinct[0]<1>, distinct[0]<2>]} : () -> ()

// -----

// expected-error@+1 {{expected 'at' in callsite location}}
"t.op"() {a = loc(callsite("a" "b"))} : () -> ()

// -----

// expected-error@+1 {{undefined symbol alias id 'missing'}}
"t.op"() {a = #missing} : () -> ()

// -----

// expected-error@+1 {{unbalanced '(' character in pretty dialect name}}
"t.op"() {a = !t.a<(>} : () -> ()

// -----

// expected-error@+1 {{expected ::mlir::arith::FastMathFlags to be one of: none, reassoc, nnan, ninf, nsz, arcp, contract, afn, fast}}
"t.op"() {a = #arith.fastmath<quick>} : () -> ()

// -----

// expected-error@+1 {{unknown attribute `unknown` in dialect `arith`}}
"t.op"() {a = #arith.unknown} : () -> ()
