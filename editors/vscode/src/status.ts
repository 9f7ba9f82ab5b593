// The status bar item: the server's state, and the dialects that it has for the active file.

import * as vscode from "vscode";
import { State } from "vscode-languageclient/node";
import type { Dialect } from "./protocol";
import type { Server } from "./server";

const ICONS = { [State.Running]: "check", [State.Starting]: "loading~spin", [State.Stopped]: "error" };

export function showStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("mlir-analyzer.status", vscode.StatusBarAlignment.Left);
  item.name = "mlir-analyzer";

  async function update(): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    if (document?.languageId !== "mlir") {
      item.hide();
      return;
    }
    const stopped = server.state === State.Stopped;
    item.text = `$(${ICONS[server.state]}) mlir-analyzer`;
    item.command = stopped ? "mlir-analyzer.restart" : "mlir-analyzer.showLog";
    item.show();
    if (server.state === State.Running) {
      item.tooltip = describe(await server.request("dialects", document.uri, {}).catch(() => []));
    } else {
      item.tooltip = stopped ? "The server has stopped. Click to restart it." : "The server is starting.";
    }
  }

  // Diagnostics are published anew whenever definitions have loaded.
  const events = [
    server.onDidChangeState,
    vscode.window.onDidChangeActiveTextEditor,
    vscode.languages.onDidChangeDiagnostics,
  ];
  return vscode.Disposable.from(item, ...events.map((event) => event(update)));
}

function describe(dialects: Dialect[]): vscode.MarkdownString {
  const builtIn = dialects.filter((dialect) => !dialect.source).map((dialect) => dialect.name);
  const tooltip = new vscode.MarkdownString();
  for (const { name, source } of dialects) {
    if (source) tooltip.appendText(`${name}: ${source}\n`);
  }
  return tooltip.appendText(`Built in: ${builtIn.join(", ")}`);
}
