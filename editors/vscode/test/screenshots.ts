// Takes the pictures in docs/images, in a light and a dark theme. `cargo xtask screenshots` runs this.

import path from "node:path";
import { Workbench } from "./browser";

const THEMES = { light: "Light Modern", dark: "Dark Modern" };

/** Each scene sets the window up, and waits for what is to be seen. */
const SCENES: Record<string, (workbench: Workbench) => Promise<void>> = {
  async error(workbench) {
    await workbench.open("error.mlir");
    await workbench.page.locator(".squiggly-error").waitFor();
    // A hover closes when the first definitions arrive and the diagnostics are published again.
    await workbench.page.waitForTimeout(3000);
    await workbench.hover(2, 68, "same shape");
  },
  async fold(workbench) {
    await workbench.open("fold.mlir");
    await workbench.goTo(5, 16);
    await workbench.quickFix("Fold");
  },
  async formula(workbench) {
    await workbench.open("layer.mlir");
    await workbench.hover(7, 18, "reduction");
  },
  async graph(workbench) {
    await workbench.open("layer.mlir");
    await workbench.goTo(6, 3);
    await workbench.command("MLIR: Show Dataflow Graph");
    await workbench.graph.locator(".node.current").waitFor();
  },
  async passes(workbench) {
    await workbench.open("passes.mlir");
    await workbench.preview("--cse");
  },
};

async function main(): Promise<void> {
  for (const [theme, name] of Object.entries(THEMES)) {
    const workbench = await Workbench.start(path.join(__dirname, "../../fixtures"), { "workbench.colorTheme": name });
    try {
      for (const [scene, setUp] of Object.entries(SCENES)) {
        await setUp(workbench);
        // Lets fading and late highlighting finish.
        await workbench.page.waitForTimeout(1000);
        const file = path.join(__dirname, `../../../docs/images/${scene}-${theme}.png`);
        await workbench.page.locator(".part.editor").screenshot({ path: file });
        await workbench.page.keyboard.press("Escape");
        await workbench.page.getByRole("treeitem").first().click();
        await workbench.command("View: Close All Editor Groups");
      }
    } finally {
      await workbench.close();
    }
  }
}

void main();
