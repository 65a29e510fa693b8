/** How the beliefs of two runs differ. */

import type { Comparison, Move, Params, RunPair } from "../../src/protocol/viewer";
import { Button, IconButton, PAGE_SIZE, Pages } from "../parts/controls";
import { belief, counted, objective, percent } from "../parts/format";
import { AtomLink } from "../parts/text";
import { change, lastChange, overview } from "../state/session";
import { useAnswer } from "../state/useAnswer";

export function WhatMoved() {
  const { result, failure } = useAnswer("compare", { offset: 0, limit: PAGE_SIZE });
  return (
    <aside class="what-moved" aria-label="What moved">
      <header>
        {result ? <Headline comparison={result} /> : <h2>{failure?.message ?? "Looking for what moved…"}</h2>}
        {lastChange.value === "decision" && overview.value?.canUndo && (
          <Button look="link" onClick={() => change("undo", {})}>
            Undo
          </Button>
        )}
        <IconButton icon="close" label="Close what moved" onClick={() => (lastChange.value = undefined)} />
      </header>
      {result && <MoveList pair={{}} comparison={result} />}
    </aside>
  );
}

export function Compared(pair: RunPair) {
  const { result, failure } = useAnswer("compare", { ...pair, offset: 0, limit: PAGE_SIZE });
  if (!result) {
    return <p class="muted">{failure?.message ?? "Comparing…"}</p>;
  }
  return (
    <section class="compared" aria-label="Comparison">
      <Headline comparison={result} />
      <MoveList pair={pair} comparison={result} />
    </section>
  );
}

function Headline({ comparison: { before, after, moves } }: { comparison: Comparison }) {
  return (
    <h2>
      {moves.total ? `${counted(moves.total, "atom")} moved` : "Nothing moved"}
      {before.objective !== null && after.objective !== null && (
        <span class="muted">
          objective {objective(before.objective)} → {objective(after.objective)}
        </span>
      )}
    </h2>
  );
}

function MoveList({ pair, comparison: { moves, undecided } }: { pair: RunPair; comparison: Comparison }) {
  return (
    <div class="moves">
      {moves.items.map(MoveRow)}
      <Pages
        from={moves.items.length}
        to={moves.total}
        first={0}
        page={(offset, limit) => <MoreMoves key={offset} {...pair} offset={offset} limit={limit} />}
      />
      {undecided > 0 && <p class="muted">Not counted: {counted(undecided, "undecided atom")}.</p>}
    </div>
  );
}

function MoreMoves(params: Params<"compare">) {
  return <>{useAnswer("compare", params).result?.moves.items.map(MoveRow)}</>;
}

function MoveRow({ atom, before, after }: Move) {
  const [from, to] = [before ?? 0, after ?? 0];
  return (
    <div key={atom} class={`move ${to < from ? "down" : "up"}`}>
      <AtomLink atom={atom} />
      <span class="track" aria-hidden="true">
        <span style={{ left: percent(Math.min(from, to)), right: percent(1 - Math.max(from, to)) }} />
      </span>
      <span class="values">
        <span class="muted">{before === null ? "new" : belief(before)} → </span>
        {after === null ? "gone" : belief(after)}
      </span>
    </div>
  );
}
