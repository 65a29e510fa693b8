import "./graph.css";
import { useMemo, useRef, useState } from "preact/hooks";
import type { Atom, Edge, Graph, GroundRule } from "../../src/protocol/viewer";
import { Button, Empty, IconButton } from "../parts/controls";
import { amount, belief, counted, percent } from "../parts/format";
import { useSize } from "../parts/useSize";
import { RawRule } from "../rules/GroundRules";
import { editor } from "../state/editor";
import { ask } from "../state/session";
import { useAnswer } from "../state/useAnswer";
import { open } from "../state/view";
import { type Box, draw, type Node } from "./layout";

const RULES_PER_ATOM = 8;
/** Smaller words are hard to read, so a larger graph scrolls. */
const SMALLEST_FIT = 0.7;
const ZOOM_STEP = 1.25;
/** Room at each side for the buttons that expand atoms. */
const OVERHANG = 9;

export function GraphView({ root }: { root: string }) {
  const [atoms, setAtoms] = useState([root]);
  const [limit, setLimit] = useState(RULES_PER_ATOM);
  const [zoom, setZoom] = useState(1);
  const { result: graph, failure } = useAnswer("graph", { atoms, limit });
  if (!graph) {
    return failure ? <Empty icon="type-hierarchy" title={failure.message} /> : null;
  }
  const omitted = Object.values(graph.omitted).reduce((sum, count) => sum + count, 0);

  async function save() {
    const { result, failure } = await ask("graphml", { atoms, limit });
    if (result === undefined) {
      throw new Error(failure?.message);
    }
    await editor("saveGraph", result);
  }

  function toggle(atom: string) {
    setAtoms(atoms.includes(atom) ? atoms.filter((other) => other !== atom) : [...atoms, atom]);
  }

  return (
    <section class="graph" aria-label="Rule-atom graph">
      <div class="graph-tools">
        <span class="key up">pushes up</span>
        <span class="key down">pushes down</span>
        <span class="key inactive">inactive</span>
        <IconButton icon="zoom-out" label="Zoom out" disabled={zoom < 0.3} onClick={() => setZoom(zoom / ZOOM_STEP)} />
        <IconButton icon="zoom-in" label="Zoom in" disabled={zoom > 1.5} onClick={() => setZoom(zoom * ZOOM_STEP)} />
        <IconButton icon="export" label="Export as GraphML" onClick={save} />
      </div>
      <Canvas graph={graph} root={root} zoom={zoom} expanded={atoms} onToggle={toggle} />
      {omitted > 0 && (
        <p class="muted">
          {counted(omitted, "weaker ground rule")} left out.{" "}
          <Button look="link" onClick={() => setLimit(limit + RULES_PER_ATOM)}>
            Show more
          </Button>
        </p>
      )}
    </section>
  );
}

interface CanvasProps {
  graph: Graph;
  root: string;
  zoom: number;
  expanded: string[];
  onToggle(atom: string): void;
}

function Canvas({ graph, root, zoom, expanded, onToggle }: CanvasProps) {
  const canvas = useRef<HTMLDivElement>(null);
  const room = useSize(canvas).width - 2 * OVERHANG;
  const { width, height, boxes, curves } = useMemo(() => draw(graph, root, room), [graph, root, room]);
  const fit = Math.max(SMALLEST_FIT, Math.min(1, room / width));
  const [chosenRow, setChosenRow] = useState<number>();
  const chosen = graph.groundRules.find(({ row }) => row === chosenRow);
  const strongest = Math.max(Number.MIN_VALUE, ...graph.edges.map(({ force }) => force));
  const atoms = new Map(graph.atoms.map((atom) => [atom.atom, atom]));
  const groundRules = new Map(graph.groundRules.map((ground) => [ground.row, ground]));

  // No force moves an observation, so its edges have no direction to show.
  const isDirected = ({ atom }: Edge) => atom === root || atoms.get(atom)?.kind === "target";

  function classOf(edge: Edge) {
    const look = !edge.active ? "inactive" : isDirected(edge) ? edge.direction : "given";
    return chosen && edge.row !== chosen.row ? `${look} faded` : look;
  }

  function nodeOf([id, box]: [Node, Box]) {
    const atom = typeof id === "string" && atoms.get(id);
    const ground = typeof id === "number" && groundRules.get(id);
    const choose = () => setChosenRow(id === chosenRow ? undefined : Number(id));
    return (
      <div
        key={id}
        class={id === root ? "node root" : box.x < (boxes.get(root)?.x ?? 0) ? "node left" : "node"}
        style={frameOf(box)}
      >
        {atom && <AtomNode atom={atom} />}
        {atom && id !== root && (
          <IconButton
            icon={expanded.includes(atom.atom) ? "remove" : "add"}
            label={`${expanded.includes(atom.atom) ? "Collapse" : "Expand"} ${atom.atom}`}
            onClick={() => onToggle(atom.atom)}
          />
        )}
        {ground && <RuleNode ground={ground} isChosen={ground === chosen} onClick={choose} />}
      </div>
    );
  }

  return (
    <>
      <div ref={canvas} class="canvas" style={{ "--overhang": `${OVERHANG}px` }}>
        <div style={{ width: `${width}px`, height: `${height}px`, zoom: zoom * fit }}>
          <svg width={width} height={height} aria-hidden="true">
            {curves.map(({ edge, path }) => (
              <path
                key={`${edge.row} ${edge.atom}`}
                class={classOf(edge)}
                d={path}
                stroke-width={1 + 4 * Math.sqrt(edge.force / strongest)}
              >
                <title>{describe(edge)}</title>
              </path>
            ))}
          </svg>
          {[...boxes].map(nodeOf)}
        </div>
      </div>
      {chosen && (
        <div class="chosen-rule">
          <RawRule ground={chosen} />
          {graph.edges.map(
            (edge) => edge.row === chosen.row && isDirected(edge) && <p key={edge.atom}>{describe(edge)}</p>,
          )}
        </div>
      )}
    </>
  );
}

function AtomNode({ atom }: { atom: Atom }) {
  return (
    <button
      type="button"
      class={`atom-node ${atom.kind}`}
      title={atom.atom}
      style={{ "--belief": percent(atom.value) }}
      onClick={() => open({ atom: atom.atom })}
    >
      <b>{atom.predicate}</b>
      <span class="value">{belief(atom.value)}</span>
      <span class="constants">{atom.arguments.join(", ")}</span>
    </button>
  );
}

function RuleNode({ ground, isChosen, onClick }: { ground: GroundRule; isChosen: boolean; onClick(): void }) {
  return (
    <button
      type="button"
      class={`rule-node ${ground.state}${ground.rule.weight === null ? " hard" : ""}`}
      title={`${ground.raw.map(({ text }) => text).join("")}\n${ground.state}`}
      aria-pressed={isChosen}
      onClick={onClick}
    >
      {ground.rule.label}
    </button>
  );
}

function frameOf({ x, y, width, height }: Box) {
  return { left: `${x - width / 2}px`, top: `${y - height / 2}px`, width: `${width}px`, height: `${height}px` };
}

function describe({ atom, direction, both, force, active }: Edge): string {
  if (force > 0) {
    return `Pushes ${atom} ${direction} with force ${amount(force)}.`;
  }
  return `${active ? "Is ready to push" : "Would push"} ${atom} ${both ? "either way" : direction}.`;
}
