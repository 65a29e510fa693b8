import "./atom.css";
import { useLayoutEffect } from "preact/hooks";
import type { Atom, Explanation, Range } from "../../src/protocol/viewer";
import { Button, Empty, IconButton, Tabs } from "../parts/controls";
import { belief, percent } from "../parts/format";
import { Page } from "../parts/Page";
import { AtomName, Marks, PlaceLink } from "../parts/text";
import { editor } from "../state/editor";
import { useAnswer } from "../state/useAnswer";
import { type Aspect, aspect, raw, rulesOfAtom } from "../state/view";
import { AtomActions } from "../steering/AtomActions";
import { Chains } from "./Chains";
import { GraphView } from "./GraphView";
import { Reasons } from "./Reasons";

const ASPECTS: [Aspect, string][] = [
  ["reasons", "Reasons"],
  ["chain", "Chain"],
  ["graph", "Graph"],
];

/** The page shows it beside the sentence. */
const VALUE_AT_END = / \([\d.]+\)\.$/;

export function AtomPage({ atom }: { atom: string }) {
  const { result, failure } = useAnswer("explanation", { atom });
  useLayoutEffect(() => {
    const groups = result ? [...result.down.groups, ...result.up.groups] : [];
    rulesOfAtom.value = groups.map(({ rule }) => rule.number);
    return () => {
      rulesOfAtom.value = [];
    };
  }, [result]);
  return (
    <Page label={atom}>
      {failure && <Empty icon="question" title={failure.message} />}
      {result && (
        <>
          <Heading explanation={result} />
          <AtomActions atom={result.atom} />
          <div class="aspects">
            <Tabs label="Aspects" options={ASPECTS} value={aspect.value} onChange={(next) => (aspect.value = next)} />
            {aspect.value !== "graph" && (
              <Button look="quiet" icon="code" pressed={raw.value} onClick={() => (raw.value = !raw.value)}>
                Ground rules
              </Button>
            )}
          </div>
          {aspect.value === "reasons" && <Reasons explanation={result} />}
          {aspect.value === "chain" && <Chains atom={result.atom} />}
          {aspect.value === "graph" && <GraphView root={result.atom.atom} />}
        </>
      )}
    </Page>
  );
}

function Heading({ explanation: { atom, sentence } }: { explanation: Explanation }) {
  // Asked for once the explanation is here, as it can take much longer.
  const range = useAnswer("range", { atom: atom.atom }).result;
  return (
    <header class="atom-heading">
      <div class="identity">
        <AtomName atom={atom.atom} />
        <IconButton icon="copy" label="Copy the atom" onClick={() => editor("copy", atom.atom)} />
        <PlaceLink place={atom.place} />
      </div>
      <div class="verdict">
        <h1>{sentence.replace(VALUE_AT_END, ".")}</h1>
        <output aria-label="Belief" title={String(atom.value)}>
          {belief(atom.value)}
        </output>
      </div>
      <Scale atom={atom} range={range} />
      <p class="notes">
        <Marks atom={{ ...atom, undecided: range?.undecided ?? atom.undecided }} />
        {atom.kind === "target" && <span>{range?.sentence ?? "Working out its range…"}</span>}
        {atom.truth !== null && <span class="truth-key">truth {belief(atom.truth)}</span>}
      </p>
    </header>
  );
}

function Scale({ atom, range }: { atom: Atom; range: Range | undefined }) {
  return (
    <div class={`scale ${atom.kind}`} aria-hidden="true">
      <div class="fill" style={{ width: percent(atom.value) }} />
      {range?.undecided && <div class="range" style={{ left: percent(range.low), right: percent(1 - range.high) }} />}
      {atom.truth !== null && <div class="truth" style={{ left: percent(atom.truth) }} />}
      <div class="knob" style={{ left: percent(atom.value) }} />
    </div>
  );
}
