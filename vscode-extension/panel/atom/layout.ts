/** Places a rule-atom graph in columns, by the number of steps from the chosen atom. */

import { Graph as Layers, layout } from "@dagrejs/dagre";
import type { Edge, Graph } from "../../src/protocol/viewer";

const ATOM = { width: 130, height: 40 };
const GROUND_RULE = { width: 98, height: 22 };
const GAP = { least: 28, most: 72 };
/** However tall the graph is, its root is in sight. */
const LOWEST_ROOT = 180;

/** An atom's text, or a ground rule's row. */
export type Node = string | number;

/** `x` and `y` are its centre. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Drawing {
  width: number;
  height: number;
  boxes: Map<Node, Box>;
  /** Each runs from the ground rule to the atom. */
  curves: { edge: Edge; path: string }[];
}

/** Given the `room` for five columns, what pushes the root down goes to its left, as in the balance of forces. */
export function draw(graph: Graph, root: string, room: number): Drawing {
  const gapAmong = (atoms: number) => (room - atoms * ATOM.width - (atoms - 1) * GROUND_RULE.width) / (2 * atoms - 2);
  const isTwoSided = gapAmong(3) >= GAP.least;
  const ranksep = Math.max(GAP.least, Math.min(GAP.most, gapAmong(isTwoSided ? 3 : 2)));
  const columns = columnsOf(root, graph.edges, ({ direction }) => (isTwoSided && direction === "down" ? -1 : 1));
  const layers = new Layers().setGraph({ rankdir: "LR", ranksep, nodesep: 8 });
  const boxes = new Map<Node, Box>();
  for (const node of columns.keys()) {
    const box = { x: 0, y: 0, ...(typeof node === "string" ? ATOM : GROUND_RULE) };
    boxes.set(node, box);
    layers.setNode(String(node), box);
  }
  const edges = graph.edges.filter(({ atom }) => columns.has(atom));
  for (const { atom, row } of edges) {
    const span = (columns.get(row) ?? 0) - (columns.get(atom) ?? 0);
    // An edge from one side to the other is drawn, but has no say in the layout.
    if (Math.abs(span) === 1) {
      layers.setEdge(String(span > 0 ? atom : row), String(span > 0 ? row : atom), {});
    }
  }
  layout(layers);
  const { width = 0, height = 0 } = layers.graph();
  // The strongest ground rule comes first, and belongs in the upper half.
  if ((boxes.get(edges[0]?.row ?? root)?.y ?? 0) > height / 2) {
    for (const box of boxes.values()) {
      box.y = height - box.y;
    }
  }
  const rootBox = boxes.get(root) as Box;
  rootBox.y = Math.min(rootBox.y, LOWEST_ROOT);
  return { width, height, boxes, curves: curvesOf(edges, (node) => boxes.get(node) as Box) };
}

function columnsOf(root: string, edges: Edge[], sideOf: (edge: Edge) => number): Map<Node, number> {
  const columns = new Map<Node, number>([[root, 0]]);
  // A map's iterator also yields what is added on the way, which makes this a breadth-first search.
  for (const [node, column] of columns) {
    for (const edge of edges) {
      const neighbour = edge.atom === node ? edge.row : edge.row === node ? edge.atom : undefined;
      if (neighbour !== undefined && !columns.has(neighbour)) {
        columns.set(neighbour, column + (Math.sign(column) || sideOf(edge)));
      }
    }
  }
  return columns;
}

/** The curves that meet one side of an atom are spread along it, in the order of their ground rules. */
function curvesOf(edges: Edge[], boxOf: (node: Node) => Box): Drawing["curves"] {
  const sideOf = ({ atom, row }: Edge) => Math.sign(boxOf(row).x - boxOf(atom).x);
  const fromTop = edges.toSorted((one, other) => boxOf(one.row).y - boxOf(other.row).y);
  return edges.map((edge) => {
    const [atom, rule, side] = [boxOf(edge.atom), boxOf(edge.row), sideOf(edge)];
    const fellows = fromTop.filter((other) => other.atom === edge.atom && sideOf(other) === side);
    const y = atom.y + atom.height * ((fellows.indexOf(edge) + 0.5) / fellows.length - 0.5);
    const [start, end] = [rule.x - (side * rule.width) / 2, atom.x + (side * atom.width) / 2];
    const middle = (start + end) / 2;
    return { edge, path: `M${start} ${rule.y} C${middle} ${rule.y} ${middle} ${y} ${end} ${y}` };
  });
}
