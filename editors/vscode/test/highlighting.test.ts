// The TextMate grammar, run by the engine that VS Code uses.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { parseRawGrammar, Registry } from "vscode-textmate";

const FILE = path.join(__dirname, "../syntaxes/mlir.json");

const registry = new Registry({
  onigLib: readFile(require.resolve("vscode-oniguruma/release/onig.wasm"))
    .then(loadWASM)
    .then(() => ({ createOnigScanner, createOnigString })),
  loadGrammar: async () => parseRawGrammar(await readFile(FILE, "utf8"), FILE),
});

/** Checks the innermost scope of some tokens of a line. */
function check(line: string, expected: Record<string, string>): void {
  void test(line, async () => {
    const tokens = (await registry.loadGrammar("source.mlir"))?.tokenizeLine(line, null).tokens ?? [];
    const scopes = new Map(
      tokens.map((token) => [line.slice(token.startIndex, token.endIndex).trim(), token.scopes.at(-1)]),
    );
    for (const [text, scope] of Object.entries(expected)) assert.equal(scopes.get(text), `${scope}.mlir`, text);
  });
}

check("%r:2 = npu.mix %a#1 {axis = 0xFF} : tensor<4x?xf32>, !npu.ref", {
  "%r": "variable.other.value",
  "npu.mix": "support.function.operation",
  "%a#1": "variable.other.value",
  axis: "variable.other.property",
  "0xFF": "constant.numeric",
  "4x?x": "constant.numeric.dimensions",
  f32: "support.type.builtin",
  "!npu.ref": "entity.name.type",
});

check('"cf.br"()[^next] {to = @f} // why', {
  '"cf.br"': "support.function.operation",
  "^next": "entity.name.label",
  "@f": "entity.name.function",
  why: "comment.line.double-slash",
});

check("// CHECK-NEXT: %[[SUM:.*]] = {{.*}}", {
  "CHECK-NEXT:": "keyword.other.filecheck",
  "[[SUM:.*]]": "variable.other.filecheck",
  "{{.*}}": "string.regexp",
});
