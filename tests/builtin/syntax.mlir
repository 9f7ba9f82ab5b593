// RUN: mlir-analyzer opt %s --allow-unregistered-dialect | Unchanged %s
// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --mlir-print-op-generic | mlir-analyzer opt --allow-unregistered-dialect | Unchanged %s

#distinct = distinct[0]<1 : i64>
#loc = loc("a":1:2 to 3:4)
#loc1 = loc("b")
#loc2 = loc("c")
#map = affine_map<(d0, d1)[s0] -> (d0 + d1, d0 mod 4, -d1 + s0 * 2)>
#set = affine_set<(d0) : (-d0 + 4 >= 0)>
#loc3 = loc("f"(#loc))
#loc4 = loc(fused<"why">[#loc1, #loc2])
#loc5 = loc(callsite(#loc3 at #loc4))
module {
  "t.types"() {a = tensor<0x?xf8E4M3FN, "enc">, b = memref<4x?xsi7, strided<[?, 1], offset: 3>, 2>, c = vector<2x[4]xbf16>, d = tuple<complex<f16>, none, () -> (() -> i1)>, e = memref<*xui8, "far">, f = !t.opaque<a -> [b]>, g = !t<"x" y>} : () -> ()
  "t.scalars"() {a = -1 : i8, b = 255 : ui8, c = 0x7FC00000 : f32, d = 1.000000e-01 : f64, e = [1, 2.500000e+00, 3 : i32, unit], f = "a\0A\22\C3\A9" : i32, g = @a::@"b c", "h h", i = 170141183460469231731687303715884105727 : i128} : () -> ()
  "t.elements"() {a = dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>, b = dense<[true, false, true]> : tensor<3xi1>, c = dense<[(1.000000e+00,2.000000e+00), (3.000000e+00,4.000000e+00)]> : tensor<2xcomplex<f32>>, d = dense<["a", "b"]> : tensor<2x!t.s>, e = sparse<[[0, 1], [1, 0]], [5, 6]> : tensor<2x2xi32>, f = array<f32: 1.500000e+00>, g = array<i1>, h = dense<> : tensor<0xf32>, i = dense_resource<weights> : tensor<2xi8>} : () -> ()
  "t.aliased"() {a = #map, b = #set, c = #distinct, d = distinct[1]<>, e = #loc5} : () -> ()
}

{-#
  dialect_resources: {
    builtin: {
      weights: "0x040000000102"
    }
  }
#-}
