// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

func.func @f(%a: i32) {
  // expected-error @+1 {{integer width of the output type is smaller or equal to the integer width of the input type}}
  %0 = llvm.zext %a : i32 to i32
  return
}

// -----

func.func @f(%a: i64) {
  // expected-error @+1 {{can only cast pointers from and to pointers}}
  %0 = llvm.bitcast %a : i64 to !llvm.ptr
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{index 1 indexing a struct is out of bounds}}
  %0 = llvm.getelementptr %p[0, 3] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, i8)>
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{expected alignment for atomic access}}
  %0 = llvm.load %p atomic acquire : !llvm.ptr -> i32
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{type and attribute have a different number of elements: 4 vs. 3}}
  %0 = llvm.mlir.constant(dense<1> : vector<3xi8>) : vector<4xi8>
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{must reference a global defined by 'llvm.mlir.global', 'llvm.mlir.alias' or 'llvm.func' or 'llvm.mlir.ifunc'}}
  %0 = llvm.mlir.addressof @nowhere : !llvm.ptr
  return
}

// -----

llvm.func @f(%a: i8) -> i16 {
  // expected-error @+1 {{mismatching result types}}
  llvm.return %a : i8
}

// -----

llvm.func @f(%a: i8) {
  // expected-error @+1 {{incorrect number of operands (0) for callee (expecting: 1)}}
  llvm.call @f() : () -> ()
  llvm.return
}

// -----

// expected-error @+1 {{"llvm.nonnull" attribute attached to non-pointer LLVM type}}
llvm.func @f(i8 {llvm.nonnull})

// -----

// expected-error @+1 {{requires an i8 array type of the length equal to that of the string attribute}}
llvm.mlir.global constant @text("abc") : !llvm.array<4 x i8>

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{custom op 'llvm.ad' is unknown}}
  %0 = llvm.ad %a, %a : i32
  return
}

// -----

// In generic form, the dialect takes ops that it does not define.
"llvm.novel"() : () -> ()

// -----

func.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{must be LLVM type with size}}
  %0 = llvm.load %p : !llvm.ptr -> !llvm.target<"handle">
  return
}

// -----

#scope = #llvm.di_subprogram<file = <"a.c" in "">>
llvm.func @g() {
  llvm.return
} loc(fused<#scope>["g"])
llvm.func @f() {
  // expected-error @+1 {{must have a debug location}}
  llvm.call @g() : () -> () loc(unknown)
  llvm.return
} loc(fused<#scope>["f"])

// -----

// These are valid: negative zero and a sparse zero are zero, and the length of an array is unsigned.
llvm.mlir.global common @negative(dense<-0.0> : tensor<2xf32>) : !llvm.array<2 x f32>
llvm.mlir.global common @sparse(sparse<[[0]], [0.0]> : tensor<2xf32>) : !llvm.array<2 x f32>
llvm.func @huge(%bytes: !llvm.array<9223372036854775808 x i8>) {
  %0 = llvm.extractvalue %bytes[1] : !llvm.array<9223372036854775808 x i8>
  llvm.return
}

// -----

// expected-error @+1 {{expected zero value for 'common' linkage}}
llvm.mlir.global common @g(dense<[0.0, 1.0]> : tensor<2xf32>) : !llvm.array<2 x f32>
