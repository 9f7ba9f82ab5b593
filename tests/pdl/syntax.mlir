// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  pdl.pattern : benefit(1) {
    %0 = attribute
    %1 = operation "t.op"  {"k" = %0}
    rewrite %1 {
      %2 = results of %1 
      %3 = results 0 of %1  -> !pdl.value
      %4 = range %2, %3 : !pdl.range<value>, !pdl.value 
      %5 = range : !pdl.range<type>
    }
  }
  pdl_interp.func @f(%arg0: !pdl.range<operation>, %arg1: !pdl.attribute) {
    %0 = pdl_interp.create_operation "arith.addi" {"k" = %arg1} 
    pdl_interp.foreach %arg2 : !pdl.operation in %arg0 {
      pdl_interp.continue
    } -> ^bb1
  ^bb1:  // pred: ^bb0
    pdl_interp.finalize
  }
}
