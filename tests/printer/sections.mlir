// RUN: mlir-analyzer opt %s --split-input-file --mlir-print-debuginfo | FileCheck %s

// CHECK: #loc = loc("{{.*}}":0:0)

// -----

// The implicit module of a later section is placed after its marker.
// CHECK: #loc = loc("{{.*}}":5:9)
