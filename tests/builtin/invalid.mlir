// RUN: mlir-analyzer opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{can only contain attributes with dialect-prefixed names, found: 'size'}}
module attributes {size = 1} {}

// -----

// expected-error @+1 {{expected at least one result for cast operation}}
"builtin.unrealized_conversion_cast"() : () -> ()

// -----

// expected-error @+1 {{this operation does not support properties}}
%0 = "builtin.unrealized_conversion_cast"() <{a = 1}> : () -> i8

// -----

{-#
  // expected-error @+1 {{unexpected 'resource' section for dialect 'arith'}}
  dialect_resources: { arith: { a: "0x00" } }
#-}
