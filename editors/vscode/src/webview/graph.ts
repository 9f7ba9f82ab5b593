// Lays a graph out and draws it as SVG. This runs inside the web view.

import dagre from "@dagrejs/dagre";
import type { GraphMessage } from "../graph";
import type { Graph } from "../protocol";

declare function acquireVsCodeApi(): { postMessage(message: GraphMessage): void };

interface Point {
  x: number;
  y: number;
}

// The font is monospaced and its size is fixed in graph.css, so text needs no measuring.
const CHARACTER_WIDTH = 7.3;
const LINE_HEIGHT = 16;
const PADDING = 8;

const host = acquireVsCodeApi();

function element(parent: Element, name: string, attributes: Record<string, string | number>, text = ""): SVGElement {
  const child = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) child.setAttribute(key, String(value));
  child.textContent = text;
  return parent.appendChild(child);
}

function extent(lines: string[], padding: number) {
  const columns = Math.max(...lines.map((line) => line.length));
  return { width: columns * CHARACTER_WIDTH + 2 * padding, height: lines.length * LINE_HEIGHT + 2 * padding };
}

/** A smooth path that starts and ends where the polyline does. */
function curve(points: Point[]): string {
  const commands = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0 || !next) return `${index === 0 ? "M" : "L"}${x},${y}`;
    return `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  return commands.join(" ");
}

function drawNode(svg: Element, index: number, lines: string[], { x, y }: Point): void {
  const { width, height } = extent(lines, PADDING);
  const transform = `translate(${x - width / 2},${y - height / 2})`;
  const group = element(svg, "g", { class: "node", role: "button", tabindex: 0, transform });
  element(group, "rect", { width, height, rx: 4 });
  lines.forEach((line, row) => {
    element(
      group,
      "text",
      { class: row ? "detail" : "label", x: PADDING, y: PADDING + (row + 0.5) * LINE_HEIGHT },
      line,
    );
  });
  group.addEventListener("click", () => {
    host.postMessage(index);
  });
  group.addEventListener("keydown", (event) => {
    if (event.key === "Enter") host.postMessage(index);
  });
}

function draw(graph: Graph): void {
  const nodes = graph.nodes.map(({ label, detail }) => {
    const lines = [label, ...detail.split("\n").filter(Boolean)];
    return { lines, x: 0, y: 0, ...extent(lines, PADDING) };
  });
  const edges = graph.edges.map((edge) => ({ ...edge, points: [] as Point[], x: 0, y: 0, ...extent([edge.label], 0) }));
  const canvas = { ranksep: 24, nodesep: 24, marginx: 16, marginy: 16, width: 0, height: 0 };

  // The layout writes its positions into the objects above.
  const layout = new dagre.graphlib.Graph({ multigraph: true }).setGraph(canvas);
  nodes.forEach((node, index) => layout.setNode(String(index), node));
  edges.forEach((edge, index) => layout.setEdge(String(edge.from), String(edge.to), edge, String(index)));
  dagre.layout(layout);

  const svg = element(document.body, "svg", { viewBox: `0 0 ${canvas.width} ${canvas.height}`, width: canvas.width });
  const marker = element(svg, "marker", {
    id: "arrow",
    markerWidth: 8,
    markerHeight: 8,
    refX: 8,
    refY: 4,
    orient: "auto",
  });
  element(marker, "path", { d: "M0,0 L8,4 L0,8 Z" });
  for (const { points, label, x, y } of edges) {
    element(svg, "path", { class: "edge", d: curve(points) });
    element(svg, "text", { class: "edge-label", x, y }, label);
  }
  nodes.forEach((node, index) => {
    drawNode(svg, index, node.lines, node);
  });

  // Start with the whole width in view, unless that makes the text illegible. Ctrl and the wheel zoom.
  let scale = Math.min(1, Math.max(0.6, document.body.clientWidth / canvas.width));
  const zoom = (factor: number) => {
    scale = Math.min(4, Math.max(0.02, scale * factor));
    svg.setAttribute("width", String(canvas.width * scale));
  };
  zoom(1);
  const current = svg.querySelectorAll(".node")[graph.current];
  current?.classList.add("current");
  current?.scrollIntoView({ block: "center", inline: "center" });
  const onWheel = (event: WheelEvent) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.15 : 1 / 1.15);
  };
  window.addEventListener("wheel", onWheel, { passive: false });
}

window.addEventListener(
  "message",
  (event: MessageEvent<Graph>) => {
    draw(event.data);
  },
  { once: true },
);
host.postMessage("ready");
