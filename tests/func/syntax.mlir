// RUN: mlir-analyzer opt %s | Unchanged %s
// RUN: mlir-analyzer opt %s --mlir-print-op-generic | mlir-analyzer opt | Unchanged %s

module {
  func.func private @declared(i32 {t.a}, f32) -> (i1 {t.b})
  func.func nested @defined(%arg0: i32 {t.m = affine_map<(d0) -> (d0)>}) -> (() -> ()) attributes {t.c} {
    %f = constant @empty : () -> ()
    return %f : () -> ()
  }
  func.func @empty() {
    return
  }
}
