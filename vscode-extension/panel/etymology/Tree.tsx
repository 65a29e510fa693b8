/** One concept's words on the language tree. A colour is a cognate set, a line inheritance, and an arrow a loan. */

import { Icon } from "../parts/controls";
import { belief } from "../parts/format";
import { BELIEVED } from "../project/claims";
import type { Etymology, Language } from "./report";

const WIDTH = 124;
const STEP = WIDTH + 30;
const LINE = 19;
const MARGIN = 8;
const LOOP = 44;
const COLOURS = ["up", "down", ...["green", "purple", "red", "yellow"].map((name) => `vscode-charts-${name}`)];

/** `x` is its left edge and `y` its middle. */
interface Box {
  language: Language;
  words: Etymology[];
  x: number;
  y: number;
  height: number;
}

interface Props {
  languages: Language[];
  etymologies: Etymology[];
  chosen: Etymology | undefined;
  onChoose(word: Etymology): void;
}

export function Tree({ languages, etymologies, chosen, onChoose }: Props) {
  const { boxes, width, height } = layOut(languages, etymologies);
  const sets = [...new Set([...boxes.values()].flatMap(({ words }) => words.map((word) => word.cognate_set)))];
  const colourOf = (word: Etymology | undefined) =>
    word && { "--set": `var(--${COLOURS[sets.indexOf(word.cognate_set) % COLOURS.length]})` };
  const branches = [...boxes.values()].flatMap((box) => {
    const parent = boxes.get(box.language.parent ?? "");
    const heir = box.words.find(({ origins }) => origins[0]?.kind === "inherited");
    return parent
      ? [<path key={box.language.id} class={heir && "inherited"} style={colourOf(heir)} d={branch(parent, box)} />]
      : [];
  });
  const loans = [...boxes.values()].flatMap((box) =>
    box.words.flatMap((word) => {
      const donor = word.origins[0]?.kind === "borrowed" && boxes.get(word.origins[0].source ?? "");
      return donor ? [<path key={word.atom} class="loan" style={colourOf(word)} d={arrow(donor, box)} />] : [];
    }),
  );
  return (
    <div class="tree">
      <div style={{ width: `${width}px`, height: `${height}px` }}>
        <svg width={width} height={height} aria-hidden="true">
          <marker id="head" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="5" markerHeight="5" orient="auto">
            <path d="M0 0L8 4L0 8z" />
          </marker>
          {branches.filter(({ props }) => !props.class)}
          {branches.filter(({ props }) => props.class)}
          {loans}
        </svg>
        {[...boxes.values()].map(({ language, words, x, y }) => (
          <div key={language.id} class="language" style={{ left: `${x}px`, top: `${y}px`, width: `${WIDTH}px` }}>
            <small title={language.name}>{language.name}</small>
            {words.map((word) => (
              <button
                key={word.atom}
                type="button"
                class={word.belief < BELIEVED ? "doubtful" : undefined}
                style={colourOf(word)}
                title={`${word.history} Belief ${belief(word.belief)}.`}
                aria-pressed={word === chosen}
                onClick={() => onChoose(word)}
              >
                <span class={word.form ? undefined : "unattested"}>{word.word}</span>
                {word.origins[0]?.kind === "borrowed" && <Icon name="arrow-circle-down" />}
              </button>
            ))}
          </div>
        ))}
      </div>
    </div>
  );
}

/** Leaves are stacked in the last column, and each ancestor stands level with the middle of its children. */
function layOut(languages: Language[], etymologies: Etymology[]) {
  const childrenOf = (id: string | null) => languages.filter(({ parent }) => parent === id);
  const depthOf = (id: string | null): number => Math.max(0, ...childrenOf(id).map((child) => 1 + depthOf(child.id)));
  const columns = depthOf(null);
  const boxes = new Map<string, Box>();
  let height = 0;

  function place(language: Language, depth: number): number {
    const own = etymologies.filter((word) => word.language === language.id);
    const words = own.filter((word, rank) => word.belief >= BELIEVED || (rank === 0 && word.belief > 0));
    const box = { language, words, x: depth * STEP, y: 0, height: (1 + words.length) * LINE + MARGIN };
    const [top, room] = [height, box.height + MARGIN];
    boxes.set(language.id, box);
    const levels = childrenOf(language.id).map((child) => place(child, depth + 1));
    const middle = ((levels[0] ?? top) + (levels.at(-1) ?? top)) / 2;
    box.x = levels.length > 0 ? box.x : (columns - 1) * STEP;
    box.y = Math.max(middle, top + room / 2);
    height = Math.max(height, box.y + room / 2);
    return box.y;
  }

  for (const root of childrenOf(null)) {
    place(root, 0);
  }
  return { boxes, width: (columns - 1) * STEP + WIDTH + LOOP, height };
}

function branch(parent: Box, child: Box): string {
  return `M${parent.x + WIDTH} ${parent.y}H${parent.x + (WIDTH + STEP) / 2}V${child.y}H${child.x}`;
}

/** Within a column it loops out to the right. Otherwise it joins top and bottom, where no branch starts or ends. */
function arrow(donor: Box, recipient: Box): string {
  if (donor.x === recipient.x) {
    const edge = donor.x + WIDTH;
    return `M${edge} ${donor.y}C${edge + LOOP} ${donor.y} ${edge + LOOP} ${recipient.y} ${edge} ${recipient.y}`;
  }
  const down = recipient.y > donor.y ? 1 : -1;
  const [from, to] = [donor.x + WIDTH / 2, recipient.x + WIDTH / 2];
  const [start, end] = [donor.y + (down * donor.height) / 2, recipient.y - (down * recipient.height) / 2];
  const bend = down * Math.max(LOOP, Math.abs(end - start) / 2);
  return `M${from} ${start}C${from} ${start + bend} ${to} ${end - bend} ${to} ${end}`;
}
