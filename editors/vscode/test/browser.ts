// Runs code-server with the packaged extension, and drives it in Chromium.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { chromium, type FrameLocator, type Locator, type Page } from "playwright-core";

const EXTENSION = path.join(__dirname, "..");
const TIMEOUT = 60_000;

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "files.hotExit": "off",
};

/** A VS Code window on a scratch copy of a folder. */
export class Workbench {
  private constructor(
    readonly page: Page,
    readonly close: () => Promise<void>,
  ) {}

  static async start(folder: string, settings: object = {}): Promise<Workbench> {
    const scratch = mkdtempSync(path.join(tmpdir(), "mlir-analyzer-"));
    const workspace = path.join(scratch, "workspace");
    cpSync(folder, workspace, { recursive: true });
    mkdirSync(path.join(scratch, "User"));
    writeFileSync(path.join(scratch, "User/settings.json"), JSON.stringify({ ...SETTINGS, ...settings }));

    // Its launcher takes the first Node.js on PATH, and needs the one that it was installed with.
    const PATH = [path.dirname(findProgram("code-server")), process.env.PATH].join(path.delimiter);
    const options = { env: { ...process.env, PATH, EXTENSIONS_GALLERY: "{}", XDG_CONFIG_HOME: scratch } };
    const folders = ["--user-data-dir", scratch, "--extensions-dir", path.join(scratch, "extensions")];
    execFileSync(
      "code-server",
      [...folders, "--install-extension", path.join(EXTENSION, "mlir-analyzer.vsix")],
      options,
    );
    const browser = await chromium.launch({
      executablePath: process.env.CHROMIUM ?? findProgram("chromium"),
      args: ["--disable-gpu", "--disable-quic"],
    });
    const local = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-workspace-trust"];
    const offline = ["--disable-telemetry", "--disable-update-check"];
    const server = spawn("code-server", [...folders, ...local, ...offline], { ...options, detached: true });
    server.stderr.pipe(process.stderr);
    const exited = once(server, "exit");
    const close = async () => {
      await browser.close();
      // The whole group, which has the extension host and the language server in it.
      if (server.pid && server.exitCode === null) process.kill(-server.pid);
      await exited;
      rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    };

    try {
      const page = await browser.newPage({ viewport: { width: 1200, height: 500 } });
      page.setDefaultTimeout(TIMEOUT);
      await page.route(
        (url) => url.hostname !== "127.0.0.1",
        (route) => route.abort(),
      );
      await page.goto(`${await addressOf(server.stdout)}?folder=${workspace}`);
      server.stdout.resume();
      return new Workbench(page, close);
    } catch (error) {
      await close();
      throw error;
    }
  }

  /** Opens a file and waits for the language server. */
  async open(file: string): Promise<void> {
    await this.page.getByRole("treeitem", { name: file }).dblclick();
    await this.page.locator(".tab.active", { hasText: file }).waitFor();
    await this.page.locator(`.monaco-editor.focused[data-uri$="${file}"]`).waitFor();
    await this.page.locator(".statusbar-item:has(.codicon-check)", { hasText: "mlir-analyzer" }).waitFor();
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.openAndPick("Control+g", `:${line}:${column}`, `line ${line}`);
    await this.page.getByText(`Ln ${line}, Col ${column}`).waitFor();
  }

  async command(title: string): Promise<void> {
    await this.openAndPick("F1", `>${title}`, title);
  }

  /** An editor that takes the focus late closes the quick pick, which is then opened again. */
  private async openAndPick(key: string, typed: string, label: string): Promise<void> {
    const attempt = async (timeout: number): Promise<void> => {
      await this.page.keyboard.press(key);
      await this.pick(typed, label, timeout);
    };
    await attempt(10_000).catch(() => attempt(TIMEOUT));
  }

  /** Shows the hover at a position, which must hold `text`. */
  async hover(line: number, column: number, text: string): Promise<void> {
    await this.goTo(line, column);
    await this.command("Show or Focus Hover");
    await this.page.locator(".monaco-hover", { hasText: text }).waitFor();
  }

  /** Opens the quick fixes at the cursor, the first of which must hold `title`. */
  async quickFix(title: string): Promise<void> {
    await this.page.keyboard.press("Control+.");
    await this.page.locator(".action-widget .monaco-list-row.focused", { hasText: title }).waitFor();
  }

  /** Types, and waits until `label` is the chosen completion. */
  async typeUntilOffered(text: string, label: string): Promise<void> {
    await this.page.keyboard.type(text, { delay: 70 });
    await this.page.locator(".suggest-widget.visible .monaco-list-row.focused", { hasText: label }).waitFor();
  }

  /** Opens the diff of a pipeline that changes the file. */
  async preview(pipeline: string): Promise<void> {
    await this.command("MLIR: Preview Passes on File");
    await this.page.getByPlaceholder("Pick a pipeline").waitFor();
    await this.pick(pipeline);
    await this.page.locator(".monaco-diff-editor .line-delete").first().waitFor();
  }

  /** Types into the open quick pick and chooses the row with that label. */
  private async pick(typed: string, label = typed, timeout = TIMEOUT): Promise<void> {
    await this.page.locator(".quick-input-box input").fill(typed, { timeout });
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first().click({ timeout });
  }

  /** The visible lines that hold `text`. */
  line(text: string): Locator {
    return this.page.locator(".view-line", { hasText: text });
  }

  get graph(): FrameLocator {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }
}

async function addressOf(output: NodeJS.ReadableStream): Promise<string> {
  for await (const line of createInterface(output)) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address) return address;
  }
  throw new Error("code-server stopped before it listened");
}

function findProgram(name: string): string {
  const found = (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((folder) => path.join(folder, name))
    .find(existsSync);
  if (!found) throw new Error(`${name} is not on PATH`);
  return found;
}
