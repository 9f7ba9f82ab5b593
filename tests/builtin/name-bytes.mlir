// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: {text = "\FF", "\C3\A9" = @"\C3\A9"}
"t.op"() {"\C3\A9" = @"\C3\A9", text = "\FF"} : () -> ()

// -----

// expected-error @+1 {{names are limited to valid UTF-8}}
func.func private @"\FF"()

// -----

// expected-error @+1 {{names are limited to valid UTF-8}}
"t.op"() {"\FF", "\FE"} : () -> ()

// -----

// CHECK: loc("caf\E9.py":1:1)
"t.op"() {place = loc("caf\E9.py":1:1)} : () -> ()
