// Finds, starts and stops the language server.

import { existsSync } from "node:fs";
import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  LanguageClient,
  State,
  type StaticFeature,
} from "vscode-languageclient/node";
import type { Requests } from "./protocol";

const capabilityChanges: StaticFeature = {
  fillClientCapabilities(capabilities) {
    // The commands that code lenses and completions may name.
    const commands = ["mlir-analyzer.showReferences", "mlir-analyzer.showDumpDiff", "editor.action.triggerSuggest"];
    capabilities.experimental = { commands };
    // Published diagnostics come sooner: the errors of a large file need not wait for its hints.
    delete capabilities.textDocument?.diagnostic;
  },
  initialize() {},
  getState: () => ({ kind: "static" }),
  clear() {},
};

const settings = () => vscode.workspace.getConfiguration().get("mlir-analyzer");

export class Server {
  readonly log = vscode.window.createOutputChannel("mlir-analyzer");
  private readonly stateChanged = new vscode.EventEmitter<void>();
  readonly onDidChangeState = this.stateChanged.event;
  private client: LanguageClient | undefined;

  constructor(private readonly context: vscode.ExtensionContext) {}

  get state(): State {
    return this.client?.state ?? State.Stopped;
  }

  /** The client, once the server answers. */
  get running(): LanguageClient {
    if (!this.client?.isRunning()) throw new Error("The server is not running. Try “MLIR: Restart Server”.");
    return this.client;
  }

  async restart(): Promise<void> {
    await this.stop();
    const command = this.executable();
    this.client = new LanguageClient(
      "mlir-analyzer",
      { command, args: ["lsp"] },
      {
        documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "mlir" })),
        initializationOptions: settings,
        outputChannel: this.log,
      },
    );
    this.client.registerFeature(capabilityChanges);
    this.client.onDidChangeState(() => {
      this.stateChanged.fire();
    });
    try {
      await this.client.start();
    } catch {
      void vscode.window.showErrorMessage(`Cannot start “${command}”. Set mlir-analyzer.server.path to the server.`);
    }
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) await client.dispose();
    this.stateChanged.fire();
  }

  async sendSettings(): Promise<void> {
    if (this.client?.isRunning())
      await this.client.sendNotification(DidChangeConfigurationNotification.type, {
        settings: { "mlir-analyzer": settings() },
      });
  }

  /** Sends one of our own requests about a document. */
  request<Method extends keyof Requests>(
    method: Method,
    document: vscode.Uri,
    parameters: Omit<Requests[Method][0], "textDocument">,
  ): Promise<Requests[Method][1]> {
    const textDocument = { uri: this.running.code2ProtocolConverter.asUri(document) };
    return this.running.sendRequest(`mlir-analyzer/${method}`, { textDocument, ...parameters });
  }

  // The manifest restricts the setting, so VS Code hides an untrusted workspace's value.
  private executable(): string {
    const configured = vscode.workspace.getConfiguration("mlir-analyzer").get<string>("server.path");
    if (configured) return configured;
    const name = process.platform === "win32" ? "mlir-analyzer.exe" : "mlir-analyzer";
    const bundled = this.context.asAbsolutePath(`server/${name}`);
    return existsSync(bundled) ? bundled : name;
  }
}
