//! Seeded documents in the shapes that large MLIR files have. Each takes its size in lines, give or take.

use std::fmt::Write;

use fastrand::Rng;

/// A shape of document, and the smaller of its two sizes.
pub struct Shape {
    pub name: &'static str,
    pub size: usize,
    pub generate: fn(usize) -> String,
}

pub const SHAPES: &[Shape] = &[
    Shape { name: "functions", size: 10_000, generate: functions },
    Shape { name: "network", size: 10_000, generate: network },
    Shape { name: "generic", size: 10_000, generate: generic },
    Shape { name: "llvm-blocks", size: 10_000, generate: llvm_blocks },
    Shape { name: "unknown-dialect", size: 10_000, generate: unknown_dialect },
    Shape { name: "locations", size: 10_000, generate: locations },
    Shape { name: "dumps", size: 10_000, generate: dumps },
    Shape { name: "lit", size: 3_000, generate: lit },
    Shape { name: "blobs", size: 100, generate: blobs },
    Shape { name: "one-line", size: 10_000, generate: |lines| functions(lines).replace('\n', " ") },
    Shape { name: "errors", size: 2_000, generate: errors },
];

const ALIASES: &str = "!row = memref<?xf32>\n#rows = affine_map<(i, j) -> (i, j)>\n#sums = affine_map<(i, j) -> (i)>\n";
const FUNCTION_LINES: usize = 40;

/// Many small functions that call each other: a program halfway through lowering.
pub fn functions(lines: usize) -> String {
    let mut rng = Rng::with_seed(1);
    (0..lines / FUNCTION_LINES).fold(ALIASES.to_owned(), |text, index| text + &function(index, index / 2, &mut rng))
}

/// One valid function of `FUNCTION_LINES` lines, which needs `ALIASES`.
pub fn function(index: usize, callee: usize, rng: &mut Rng) -> String {
    let (rows, columns) = (4 << rng.usize(..5), 4 << rng.usize(..5));
    let (matrix, vector) = (format!("tensor<{rows}x{columns}xf32>"), format!("tensor<{rows}xf32>"));
    let mut steps = String::new();
    for step in 1..=20 {
        let op = ["addf", "mulf", "subf", "maximumf", "divf"][rng.usize(..5)];
        _ = writeln!(steps, "    %x{step} = arith.{op} %x{}, %x{} : f32", step - 1, rng.usize(..step));
    }
    format!(
        r#"func.func @f{index}(%row: !row, %count: index, %scale: f32) -> f32 {{
  %first = arith.constant 0 : index
  %step = arith.constant 2 : index
  %total = scf.for %i = %first to %count step %step iter_args(%sum = %scale) -> (f32) {{
    %x0 = memref.load %row[%i] : !row
{steps}    %next = arith.addf %sum, %x20 : f32
    scf.yield %next : f32
  }}
  %matrix = tensor.splat %total : {matrix}
  %init = tensor.splat %scale : {vector}
  %sums = linalg.generic {{indexing_maps = [#rows, #sums], iterator_types = ["parallel", "reduction"]}} ins(%matrix : {matrix}) outs(%init : {vector}) {{
  ^bb0(%element: f32, %partial: f32):
    %root = math.sqrt %element : f32
    %more = arith.addf %root, %partial : f32
    linalg.yield %more : f32
  }} -> {vector}
  %picked = tensor.extract %sums[%step] : {vector}
  %result = call @f{callee}(%row, %count, %picked) : (!row, index, f32) -> f32
  return %result : f32
}}
"#
    )
}

/// One function of tosa ops: an exported network.
fn network(lines: usize) -> String {
    layers(lines, 256, |rng, _| format!("dense<{:e}>", 1.5 + rng.f32()).replace("e0", ""))
}

/// A network whose weights are blobs of 256 KB at the end of the file.
fn blobs(lines: usize) -> String {
    const WIDTH: usize = 1 << 16;
    let mut entries = Vec::new();
    let text = layers(lines, WIDTH, |rng, layer| {
        let digits = (0..WIDTH / 2).fold(String::new(), |digits, _| digits + &format!("{:016X}", rng.u64(..)));
        entries.push(format!("      w{layer}: \"0x04000000{digits}\""));
        format!("dense_resource<w{layer}>")
    });
    format!("{text}{{-#\n  dialect_resources: {{\n    builtin: {{\n{}\n    }}\n  }}\n#-}}\n", entries.join(",\n"))
}

fn layers(lines: usize, width: usize, mut weights: impl FnMut(&mut Rng, usize) -> String) -> String {
    let mut rng = Rng::with_seed(2);
    let (ty, bias) = (format!("tensor<8x{width}xf32>"), format!("tensor<1x{width}xf32>"));
    let mut text = format!("func.func @main(%out0: {ty}) -> {ty} {{\n");
    for n in 1..=lines / 5 {
        let (values, last) = (weights(&mut rng, n), n - 1);
        let activation = ["tanh", "sigmoid", "exp", "abs"][rng.usize(..4)];
        _ = write!(
            text,
            r#"  %bias{n} = "tosa.const"() <{{values = {values} : {bias}}}> : () -> {bias}
  %sum{n} = tosa.add %out{last}, %bias{n} : ({ty}, {bias}) -> {ty}
  %active{n} = tosa.{activation} %sum{n} : ({ty}) -> {ty}
  %peak{n} = tosa.reduce_max %active{n} {{axis = 0 : i32}} : ({ty}) -> {bias}
  %out{n} = tosa.sub %active{n}, %peak{n} : ({ty}, {bias}) -> {ty}
"#
        );
    }
    format!("{text}  return %out{} : {ty}\n}}\n", lines / 5)
}

/// Functions of `FUNCTION_LINES` lines each, from a header, a step and a trailer.
fn chains(lines: usize, header: impl Fn(usize) -> String, mut step: impl FnMut(usize) -> String, end: &str) -> String {
    let mut text = String::new();
    for index in 0..lines / FUNCTION_LINES {
        text += &header(index);
        text.extend((1..=37).map(&mut step));
        text += end;
    }
    text
}

fn generic(lines: usize) -> String {
    let header = |index| {
        format!("\"func.func\"() <{{function_type = (i32) -> i32, sym_name = \"f{index}\"}}> ({{\n^bb0(%v0: i32):\n")
    };
    let step = |n| {
        let flags = "<{overflowFlags = #arith.overflow<none>}>";
        format!("  %v{n} = \"arith.muli\"(%v{}, %v0) {flags} : (i32, i32) -> i32\n", n - 1)
    };
    chains(lines, header, step, "  \"func.return\"(%v37) : (i32) -> ()\n}) : () -> ()\n")
}

fn unknown_dialect(lines: usize) -> String {
    let header = |index| format!("wave.kernel @f{index}(%v0: !wave.tile<16x16>) -> !wave.tile<16x16> {{\n");
    let step = |n| format!("  %v{n} = wave.mix %v{} with %v0 lanes = [0, 1] {{fast}} : !wave.tile<16x16>\n", n - 1);
    chains(lines, header, step, "  wave.done %v37 : !wave.tile<16x16>\n}\n")
}

/// A location on every op, with its alias at the end of the file.
fn locations(lines: usize) -> String {
    let mut aliases = String::new();
    let mut count = 0;
    let step = |n| {
        count += 1;
        _ = writeln!(aliases, "#loc{count} = loc(\"net.py\":{count}:{n})");
        format!("  %v{n} = arith.muli %v{}, %v0 : i32 loc(#loc{count})\n", n - 1)
    };
    chains(lines / 2, integer_header, step, "  return %v37 : i32\n}\n") + &aliases
}

/// Every other op has an error.
fn errors(lines: usize) -> String {
    let step = |n| format!("  %v{n} = arith.{} %v{}, %v0 : i32\n", ["addf", "addi"][n % 2], n - 1);
    chains(lines, integer_header, step, "  return %v37 : i32\n}\n")
}

fn integer_header(index: usize) -> String {
    format!("func.func @f{index}(%v0: i32) -> i32 {{\n")
}

/// One function with a block for every five lines.
fn llvm_blocks(lines: usize) -> String {
    let mut text = "llvm.func @main(%p: !llvm.ptr, %a0: i64) -> i64 {\n  llvm.br ^b1(%a0 : i64)\n".to_owned();
    let last = lines / 5;
    for n in 1..last {
        let (next, back) = (n + 1, n.saturating_sub(3).max(1));
        _ = write!(
            text,
            r#"^b{n}(%a{n}: i64):
  %l{n} = llvm.load %p : !llvm.ptr -> i64
  %s{n} = llvm.add %a{n}, %l{n} : i64
  %c{n} = llvm.icmp "slt" %s{n}, %a0 : i64
  llvm.cond_br %c{n}, ^b{next}(%s{n} : i64), ^b{back}(%l{n} : i64)
"#
        );
    }
    format!("{text}^b{last}(%last: i64):\n  llvm.return %last : i64\n}}\n")
}

/// The output of `--mlir-print-ir-after-all`.
fn dumps(lines: usize) -> String {
    let dump = |pass| format!("// -----// IR Dump After Pass{pass} (pass-{pass}) //----- //\n{}\n", functions(1000));
    (0..lines / 1000).map(dump).collect()
}

/// A test with a section for every thirty lines.
fn lit(lines: usize) -> String {
    let section = |index| {
        let steps = (1..=12).map(|n| {
            let check = format!("  // CHECK: %[[V{n}:.*]] = arith.muli %[[V{}]]\n", n - 1);
            format!("{check}  %v{n} = arith.muli %v{}, %v0 : i32\n", n - 1)
        });
        let (header, steps) = (integer_header(index), steps.collect::<String>());
        format!("// CHECK-LABEL: @f{index}\n// CHECK-SAME: %[[V0:.*]]: i32\n{header}{steps}  return %v12 : i32\n}}\n")
    };
    let sections: Vec<_> = (0..lines / 30).map(section).collect();
    format!("// RUN: mlir-opt %s --split-input-file --cse | FileCheck %s\n{}", sections.join("// -----\n"))
}

/// A TableGen file with a dialect `own` of so many ops.
pub fn own_dialect(ops: usize) -> String {
    let op = |n| {
        format!(
            r#"def Op{n} : Op<Own, "op{n}", [Pure, SameOperandsAndResultType]> {{
  let arguments = (ins AnyFloat:$lhs, AnyFloat:$rhs, OptionalAttr<I32Attr>:$lanes);
  let results = (outs AnyFloat:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($result)";
}}
"#
        )
    };
    let header = r#"include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
def Own : Dialect { let name = "own"; }
"#;
    (0..ops).fold(header.to_owned(), |text, n| text + &op(n))
}
