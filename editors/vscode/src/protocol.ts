// The requests that mlir-analyzer adds to the protocol. docs/editors.md describes them.

import type { Position, Range, TextDocumentIdentifier, TextEdit } from "vscode-languageclient";

export interface Pipeline {
  pipeline: string;
  description: string;
}

export interface Diff {
  title: string;
  before: string;
  after: string;
  /** Turns `before` into `after` in the document that was asked about. Absent for a diff between two IR dumps. */
  edits?: TextEdit[];
}

export type GraphKind = "dataflow" | "controlFlow";

export interface Graph {
  title: string;
  nodes: { label: string; detail: string; range: Range }[];
  edges: { from: number; to: number; label: string }[];
  /** The index of the node at the cursor. */
  current: number;
}

export interface Dialect {
  name: string;
  /** The file that defines it, unless it is built in. */
  source?: string;
}

interface InDocument {
  textDocument: TextDocumentIdentifier;
}

export interface Requests {
  pipelines: [InDocument, Pipeline[]];
  previewPipeline: [InDocument & { pipeline: string; position?: Position }, Diff];
  dumpDiff: [InDocument & { position: Position }, Diff];
  graph: [InDocument & { position: Position; kind: GraphKind }, Graph];
  dialects: [InDocument, Dialect[]];
}
