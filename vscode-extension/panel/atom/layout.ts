/** Places a rule-atom graph in columns, by the number of steps from the chosen atom. */

import { Graph as Layers, layout } from "@dagrejs/dagre";
import type { Edge, Graph } from "../../src/protocol/viewer";

const ATOM = { width: 130, height: 40 };
const GROUND_RULE = { width: 98, height: 22 };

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
  /** By an atom's text, or a ground rule's row. */
  boxes: Map<string | number, Box>;
  /** Each runs from the ground rule to the atom. */
  curves: { edge: Edge; path: string }[];
}

export function draw(graph: Graph, root: string): Drawing {
  const steps = stepsFrom(root, graph.edges);
  const layers = new Layers().setGraph({ rankdir: "LR", align: "UL", ranksep: 32, nodesep: 8, marginx: 2, marginy: 2 });
  const boxes = new Map<string | number, Box>();
  for (const node of steps.keys()) {
    const box = { x: 0, y: 0, ...(typeof node === "string" ? ATOM : GROUND_RULE) };
    boxes.set(node, box);
    layers.setNode(String(node), box);
  }
  const edges = graph.edges.filter(({ atom }) => steps.has(atom));
  for (const { atom, row } of edges) {
    const [near, far] = (steps.get(atom) ?? 0) < (steps.get(row) ?? 0) ? [atom, row] : [row, atom];
    layers.setEdge(String(near), String(far), {});
  }
  // The strongest ground rules come first, and that order says more than one with fewer crossings.
  layout(layers, { disableOptimalOrderHeuristic: true });
  const { width = 0, height = 0 } = layers.graph();
  return { width, height, boxes, curves: curvesOf(edges, (node) => boxes.get(node) as Box) };
}

function stepsFrom(root: string, edges: Edge[]): Map<string | number, number> {
  const steps = new Map<string | number, number>([[root, 0]]);
  // A map's iterator also yields what is added on the way, which makes this a breadth-first search.
  for (const [node, step] of steps) {
    for (const { atom, row } of edges) {
      const neighbour = atom === node ? row : row === node ? atom : undefined;
      if (neighbour !== undefined && !steps.has(neighbour)) {
        steps.set(neighbour, step + 1);
      }
    }
  }
  return steps;
}

/** The curves that meet one side of an atom are spread along it, in the order of their ground rules. */
function curvesOf(edges: Edge[], boxOf: (node: string | number) => Box): Drawing["curves"] {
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
