// The packaged extension, used as a person would. The steps build on each other.

import path from "node:path";
import { test } from "node:test";
import { Workbench } from "./browser";

void test("the extension in VS Code", async (suite) => {
  const workbench = await Workbench.start(path.join(__dirname, "../../fixtures"), {
    "mlir-analyzer.diagnostics": { simplifiable: "warning" },
  });
  suite.after(workbench.close);
  const { page } = workbench;

  await suite.test("underlines an error", async () => {
    await workbench.open("error.mlir");
    await page.locator(".squiggly-error").waitFor();
  });

  await suite.test("follows its settings", async () => {
    await workbench.open("fold.mlir");
    await page.locator(".squiggly-warning").waitFor();
  });

  await suite.test("shows a constant on hover", async () => {
    await workbench.hover(5, 5, "42");
    await page.keyboard.press("Escape");
  });

  await suite.test("renames a value", async () => {
    await workbench.goTo(5, 5);
    await page.keyboard.press("F2");
    await page.locator(".rename-input").fill("%answer");
    await page.keyboard.press("Enter");
    await workbench.line("arith.addi %answer, %x").waitFor();
  });

  await suite.test("applies a quick fix", async () => {
    await workbench.goTo(5, 16);
    await workbench.quickFix("Fold");
    await page.keyboard.press("Enter");
    await workbench.line("%answer = arith.constant 42").waitFor();
  });

  await suite.test("completes an op, and lets Tab and Enter pass a finished word", async () => {
    await workbench.open("new.mlir");
    await workbench.goTo(2, 1);
    await workbench.typeUntilOffered("func.fu", "func.func");
    await page.keyboard.press("Tab");
    await workbench.line("func.func @name(").waitFor();
    await page.keyboard.press("Tab");
    await workbench.typeUntilOffered("%x: f64", "f64");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Backspace");
    await page.keyboard.press("Tab");
    await workbench.typeUntilOffered("%y = arith.negf %x : f64", "f64");
    await page.keyboard.press("Enter");
    await page.getByText("Ln 4, Col 3").waitFor();
    await workbench.line("func.func @name(%x: f64) -> () {").waitFor();
  });

  await suite.test("previews passes as a diff and applies it", async () => {
    await workbench.open("passes.mlir");
    await workbench.preview("--cse");
    await workbench.command("MLIR: Apply Previewed Passes");
    await page.locator(".tab.active.dirty", { hasText: "passes.mlir" }).waitFor();
    await workbench.line("arith.muli %first, %first").waitFor();
  });

  await suite.test("draws a graph whose nodes lead to their ops", async () => {
    await workbench.goTo(3, 3);
    await workbench.command("MLIR: Show Dataflow Graph");
    await workbench.graph.locator(".node.current", { hasText: "arith.addi" }).waitFor();
    await workbench.graph.locator(".node", { hasText: "arith.muli" }).click();
    await page.getByText("Ln 4, Col").waitFor();
  });
});
