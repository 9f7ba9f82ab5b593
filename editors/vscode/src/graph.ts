// Opens a function's graph in a web view beside it.

import * as vscode from "vscode";
import type { GraphKind } from "./protocol";
import type { Server } from "./server";

/** From the web view: it is ready to draw, or the node with this index was chosen. */
export type GraphMessage = "ready" | number;

export async function showGraph(server: Server, extension: vscode.Uri, editor: vscode.TextEditor, kind: GraphKind) {
  const { document, viewColumn } = editor;
  const { code2ProtocolConverter, protocol2CodeConverter } = server.running;
  const position = code2ProtocolConverter.asPosition(editor.selection.active);
  const graph = await server.request("graph", document.uri, { position, kind });

  const assets = vscode.Uri.joinPath(extension, "out");
  const { webview } = vscode.window.createWebviewPanel("mlir-analyzer.graph", graph.title, vscode.ViewColumn.Beside, {
    enableScripts: true,
    localResourceRoots: [assets],
  });
  webview.onDidReceiveMessage(async (message: GraphMessage) => {
    if (message === "ready") {
      await webview.postMessage(graph);
    } else {
      const selection = protocol2CodeConverter.asRange(graph.nodes[message]?.range);
      await vscode.window.showTextDocument(document, { viewColumn, selection });
    }
  });
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  webview.html = `<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy"
              content="default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}">
        <link rel="stylesheet" href="${asset("graph.css")}">
      </head>
      <body><script src="${asset("graph.js")}"></script></body>
    </html>`;
}
