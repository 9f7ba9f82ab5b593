// RUN: mlir-analyzer opt %s --allow-unregistered-dialect | Unchanged %s
// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --mlir-print-op-generic | mlir-analyzer opt --allow-unregistered-dialect | Unchanged %s

#di_file = #llvm.di_file<"a.c" in "/">
#di_composite_type = #llvm.di_composite_type<tag = DW_TAG_structure_type, file = #di_file, flags = "Public|Vector">
module {
  "t.op"() {a = #di_composite_type, b = #llvm.di_expression<[DW_OP_deref, DW_OP_LLVM_convert(4, DW_ATE_signed)]>, c = #llvm.constant_range<i8, -1, 5>, d = !llvm.struct<"s", packed (array<2 x ptr<3>>, struct<"o", opaque>)>, e = !llvm.target<"t", i32, 1>} : () -> ()
  llvm.mlir.global private hidden thread_local unnamed_addr constant @text("hi") {addr_space = 0 : i32}
  llvm.mlir.alias external @other : i32 {
    %0 = llvm.mlir.addressof @text : !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }
  llvm.func @callee(i32 {llvm.signext}, ...) -> i32
  llvm.func internal fastcc @f(%arg0: i32, %arg1: !llvm.ptr) vscale_range(1, 16) attributes {personality = @callee} {
    %0 = llvm.alloca inalloca %arg0 x !llvm.struct<(i32, f32)> {alignment = 8 : i64} : (i32) -> !llvm.ptr
    %1 = llvm.getelementptr inbounds|nuw %0[%arg0, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, f32)>
    %2 = llvm.icmp "ult" %arg0, %arg0 : i32
    %3 = llvm.call tail %arg1(%arg0) ["tag"(%arg0 : i32), "empty"()] : !llvm.ptr, (i32 {llvm.noundef}) -> (i32 {llvm.zeroext})
    llvm.intr.assume %2 ["align"(%arg1, %arg0 : !llvm.ptr, i32)] : i1
    %4 = llvm.invoke @callee(%arg0) to ^bb1(%arg0 : i32) unwind ^bb2 vararg(!llvm.func<i32 (i32, ...)>) : (i32) -> i32
  ^bb1(%5: i32):  // 3 preds: ^bb0, ^bb1, ^bb2
    llvm.switch %5 : i32, ^bb3 [
      -1: ^bb1(%5 : i32),
      2: ^bb3
    ]
  ^bb2:  // pred: ^bb0
    %6 = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
    %7 = llvm.extractvalue %6[1] : !llvm.struct<(ptr, i32)> 
    llvm.indirectbr %arg1 : !llvm.ptr, [
    ^bb3,
    ^bb1(%7 : i32)
    ]
  ^bb3:  // 3 preds: ^bb1, ^bb1, ^bb2
    llvm.return
  }
}
