/** A tug of war: each rule's share of the force pulls towards 0 or towards 1. */

import type { Side } from "../../src/protocol/viewer";
import { amount, percent } from "../parts/format";

/** Lesser rules than these share one piece. */
const MOST_PIECES = 4;

export function Balance({ down, up }: { down: Side; up: Side }) {
  const greatest = Math.max(totalOf(down), totalOf(up));
  if (greatest === 0) {
    return null;
  }
  return (
    <figure class="balance" aria-label="Balance of forces">
      <Pull side={down} greatest={greatest} />
      <Pull side={up} greatest={greatest} />
    </figure>
  );
}

export function anchorOf(side: Side, rule: number): string {
  return `${side.direction}-${rule}`;
}

function totalOf(side: Side): number {
  return side.force + side.boundForce;
}

function Pull({ side, greatest }: { side: Side; greatest: number }) {
  const pulling = side.groups.filter(({ force }) => force > 0);
  const named = pulling.length > MOST_PIECES ? pulling.slice(0, MOST_PIECES - 1) : pulling;
  const others = pulling.slice(named.length);
  const pieces = [
    ...named.map(({ rule, force }) => ({ label: rule.label, force, rule: rule.number })),
    {
      label: `${others.length} more`,
      force: others.reduce((sum, { force }) => sum + force, 0),
      rule: others[0]?.rule.number,
    },
    { label: `limit of ${side.direction === "up" ? 0 : 1}`, force: side.boundForce, rule: undefined },
  ].filter(({ force }) => force > 0);
  return (
    <div class={`pull ${side.direction}`}>
      <div class="rope" style={{ width: percent(totalOf(side) / greatest) }}>
        {pieces.map(({ label, force, rule }) => (
          <button
            key={`${rule} ${label}`}
            type="button"
            disabled={rule === undefined}
            title={`${label}: force ${amount(force)}`}
            style={{ flexGrow: force / totalOf(side) }}
            onClick={() => rule !== undefined && document.getElementById(anchorOf(side, rule))?.focus()}
          >
            <span>{label}</span>
          </button>
        ))}
      </div>
      <span class="total">
        {side.direction} <b>{amount(totalOf(side))}</b>
      </span>
    </div>
  );
}
