import { Graph as Layered, layout } from "@dagrejs/dagre";
import type { Graph, GraphEdge, GraphNode } from "./read-graph.ts";

export interface Layout {
  width: number;
  height: number;
  isPartial: boolean;
  nodes: (GraphNode & { box: { left: number; top: number; width: number; height: number } })[];
  edges: (GraphEdge & { path: string })[];
}

type Point = { x: number; y: number };

const size = { width: 164, height: 48 };

/** Each stretch leaves and arrives level, as the flow goes from left to right. */
function curveThrough(points: Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const before = points[index - 1];
      return before
        ? `C${(before.x + x) / 2},${before.y} ${(before.x + x) / 2},${y} ${x},${y}`
        : `M${x},${y}`;
    })
    .join("");
}

export function layOut({ nodes, edges, isPartial }: Graph): Layout {
  const layered = new Layered().setGraph({ rankdir: "LR", nodesep: 14, ranksep: 52, marginx: 6, marginy: 6 });
  for (const { id } of nodes) layered.setNode(id, { ...size });
  for (const { from, to } of edges) layered.setEdge(from, to, {});
  layout(layered);

  function pathOf({ from, to }: GraphEdge): string {
    const [start, end]: Point[] = [layered.node(from), layered.node(to)];
    if (!start || !end) return "";
    // Only an edge that passes other columns needs the bends that keep it clear of their nodes.
    const bends: Point[] = layered.edge(from, to).points.slice(2, -2);
    return curveThrough([
      { x: start.x + size.width / 2, y: start.y },
      ...bends,
      { x: end.x - size.width / 2, y: end.y },
    ]);
  }

  const { width = 0, height = 0 } = layered.graph();
  return {
    width,
    height,
    isPartial,
    nodes: nodes.map((node) => {
      const { x, y }: Point = layered.node(node.id);
      return { ...node, box: { left: x - size.width / 2, top: y - size.height / 2, ...size } };
    }),
    edges: edges.map((edge) => ({ ...edge, path: pathOf(edge) })),
  };
}
