//! A project's own dialect, on the command line.

use crate::folder::Folder;

/// With as much of the shape of MLIR's base classes as the dialect needs, so that these tests need no LLVM.
const TOY: &str = r#"
def ins;
class Dialect { string name = ?; }
class NativeAttrTrait<string name> { string trait = name; }
class AttrOrTypeDef<Dialect owner, list<NativeAttrTrait> own> { Dialect dialect = owner; list<NativeAttrTrait> traits = own; }
class TypeDef;
def Toy : Dialect { let name = "toy"; }
class Op<Dialect dialect, string mnemonic> { Dialect opDialect = dialect; string opName = mnemonic; }
def Stop : Op<Toy, "stop">;
def Half : AttrOrTypeDef<Toy, [NativeAttrTrait<"FloatType">]>, TypeDef { string mnemonic = "half"; }
def Line : AttrOrTypeDef<Toy, [NativeAttrTrait<"IsLocation">]> {
  string mnemonic = "line";
  dag parameters = (ins "unsigned":$number);
  string assemblyFormat = "`<` $number `>`";
}
"#;

#[test]
fn may_define_a_location() {
    let folder = Folder::with(&[("Toy.td", TOY), ("a.mlir", r#""toy.stop"() : () -> () loc(#toy.line<0x10>)"#)]);
    let printed = folder.run("opt --mlir-print-debuginfo a.mlir").ended_with(0);
    assert!(printed.contains("() -> () loc(#loc1)") && printed.contains("#loc1 = #toy.line<16>"), "{printed}");
}

#[test]
fn may_define_a_float_type() {
    let attrs = "{a = 1.5 : !toy.half, b = dense<(1.0, 2.0)> : tensor<2xcomplex<!toy.half>>, c = memref<2x!toy.half>}";
    let folder = Folder::with(&[("Toy.td", TOY), ("a.mlir", &format!(r#""toy.stop"() {attrs} : () -> ()"#))]);
    let printed = folder.run("opt a.mlir").ended_with(0);
    assert!(printed.contains(attrs), "{printed}");
}

#[test]
fn need_not_be_saved_as_utf8() {
    let folder = Folder::with(&[("a.mlir", r#""toy.stpo"() : () -> ()"#)]);
    folder.write("Toy.td", [b"// caf\xE9", TOY.as_bytes()].concat());
    assert!(folder.run("check a.mlir").ended_with(1).contains("toy.stpo"));
}
