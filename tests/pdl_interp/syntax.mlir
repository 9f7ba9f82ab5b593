// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  pdl_interp.func @matcher(%arg0: !pdl.operation) {
    %0 = pdl_interp.get_operands of %arg0 : !pdl.range<value>
    %1 = pdl_interp.create_range %0 : !pdl.range<value> 
    pdl_interp.switch_operation_name of %arg0 to ["a.x", "a.y"](^bb1, ^bb2) -> ^bb2
  ^bb1:  // pred: ^bb0
    pdl_interp.foreach %arg1 : !pdl.value in %1 {
      pdl_interp.continue
    } -> ^bb2
  ^bb2:  // 3 preds: ^bb0, ^bb0, ^bb1
    pdl_interp.finalize
  }
}
