// Shows what passes do as a diff, and applies it on request.

import * as vscode from "vscode";
import type { Position } from "vscode-languageclient";
import type { Diff, Pipeline } from "./protocol";
import type { Server } from "./server";

export const PREVIEW_SCHEME = "mlir-preview";

interface Preview {
  diff: Diff;
  document: vscode.TextDocument;
  version: number;
}

export class Previews implements vscode.TextDocumentContentProvider {
  /** By the query of their URIs. */
  private readonly open = new Map<string, Preview>();
  private nextId = 0;

  constructor(private readonly server: Server) {}

  provideTextDocumentContent(uri: vscode.Uri): string | undefined {
    const diff = this.open.get(uri.query)?.diff;
    return uri.path === "/before.mlir" ? diff?.before : diff?.after;
  }

  forget(uri: vscode.Uri): void {
    if (uri.scheme === PREVIEW_SCHEME) this.open.delete(uri.query);
  }

  /** Runs a pipeline of the user's choice on the function at `position`, or without one on the whole document. */
  async previewPipeline(document: vscode.TextDocument, position?: Position): Promise<void> {
    const pipeline = await pickPipeline(await this.server.request("pipelines", document.uri, {}));
    if (!pipeline) return;
    const version = document.version;
    const diff = await this.server.request("previewPipeline", document.uri, { pipeline, position });
    await this.show({ diff, document, version });
  }

  async showDumpDiff(uri: vscode.Uri, position: Position): Promise<void> {
    const document = await vscode.workspace.openTextDocument(uri);
    await this.show({
      diff: await this.server.request("dumpDiff", uri, { position }),
      document,
      version: document.version,
    });
  }

  /** Applies the preview in the active tab. */
  async apply(): Promise<void> {
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    const preview = tab?.input instanceof vscode.TabInputTextDiff ? this.open.get(tab.input.modified.query) : undefined;
    if (!tab || !preview?.diff.edits) throw new Error("This is no preview of passes.");
    if (preview.document.version !== preview.version)
      throw new Error("The file has changed. Preview the passes again.");
    const edit = new vscode.WorkspaceEdit();
    edit.set(preview.document.uri, await this.server.running.protocol2CodeConverter.asTextEdits(preview.diff.edits));
    await vscode.workspace.applyEdit(edit);
    await vscode.window.tabGroups.close(tab);
    await vscode.window.showTextDocument(preview.document);
  }

  private async show(preview: Preview): Promise<void> {
    const { title, before, after } = preview.diff;
    if (before === after) {
      void vscode.window.showInformationMessage(`${title} changes nothing.`);
      return;
    }
    const query = String(this.nextId++);
    this.open.set(query, preview);
    const side = (name: string) => vscode.Uri.from({ scheme: PREVIEW_SCHEME, path: `/${name}.mlir`, query });
    await vscode.commands.executeCommand("vscode.diff", side("before"), side("after"), title, { preview: false });
  }
}

/** Lets the user choose a known pipeline or type one. */
function pickPipeline(known: Pipeline[]): Promise<string | undefined> {
  const items = known.map(({ pipeline, description }) => ({ label: pipeline, description }));
  const picker = vscode.window.createQuickPick();
  picker.placeholder = "Pick a pipeline, or type one such as --canonicalize --cse";
  picker.items = items;
  picker.onDidChangeValue((label) => {
    const isNew = label !== "" && !items.some((item) => item.label === label);
    picker.items = isNew ? [...items, { label, description: "as typed" }] : items;
  });
  picker.show();
  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      resolve(picker.selectedItems[0]?.label ?? picker.value);
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve(undefined);
      picker.dispose();
    });
  });
}
