// The extension's entry point: starts the server and registers the commands.

import * as vscode from "vscode";
import type { Position } from "vscode-languageclient";
import { showGraph } from "./graph";
import { PREVIEW_SCHEME, Previews } from "./preview";
import { Server } from "./server";
import { showStatus } from "./status";

let activeServer: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = (activeServer = new Server(context));
  const previews = new Previews(server);
  const commands = {
    restart: () => server.restart(),
    showLog: () => {
      server.log.show();
    },
    previewPipeline: () => previews.previewPipeline(activeEditor().document),
    previewPipelineOnFunction: () => {
      const { document, selection } = activeEditor();
      return previews.previewPipeline(document, server.running.code2ProtocolConverter.asPosition(selection.active));
    },
    applyPreview: () => previews.apply(),
    showDataflowGraph: () => showGraph(server, context.extensionUri, activeEditor(), "dataflow"),
    showControlFlowGraph: () => showGraph(server, context.extensionUri, activeEditor(), "controlFlow"),
    showDumpDiff: (uri: string, position: Position) => previews.showDumpDiff(vscode.Uri.parse(uri), position),
    showReferences,
  };
  context.subscriptions.push(
    server.log,
    showStatus(server),
    ...Object.entries(commands).map(([name, run]) => registerCommand(name, run)),
    vscode.workspace.registerTextDocumentContentProvider(PREVIEW_SCHEME, previews),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      previews.forget(uri);
    }),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("mlir-analyzer.server")) await server.restart();
      else if (change.affectsConfiguration("mlir-analyzer")) await server.sendSettings();
    }),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}

/** Registers a command whose failure is shown as a notification. */
function registerCommand(name: string, run: (...parameters: never[]) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(`mlir-analyzer.${name}`, async (...parameters: never[]) => {
    try {
      await run(...parameters);
    } catch (error) {
      void vscode.window.showErrorMessage(error instanceof Error ? error.message : String(error));
    }
  });
}

function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.languageId !== "mlir") throw new Error("Open an MLIR file first.");
  return editor;
}

async function showReferences(uri: string, { line, character }: Position): Promise<void> {
  const at = [vscode.Uri.parse(uri), new vscode.Position(line, character)];
  const references = await vscode.commands.executeCommand("vscode.executeReferenceProvider", ...at);
  await vscode.commands.executeCommand("editor.action.showReferences", ...at, references);
}
