/** A tug of war: each rule's share of the force pulls towards 0 or towards 1. */

import "./balance.css";
import type { ReasonGroup, Side } from "../../src/protocol/viewer";
import { amount, percent } from "../parts/format";

const MOST_NAMED = 3;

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

/** The active rules that are named, and the weaker ones, which share a piece of the picture and a fold. */
export function byStrength(side: Side): [ReasonGroup[], ReasonGroup[]] {
  const active = side.groups.filter((group) => group.active > 0);
  const named = active.length > MOST_NAMED + 1 ? MOST_NAMED : active.length;
  return [active.slice(0, named), active.slice(named)];
}

export function anchorOf(side: Side, rule: number | "weaker"): string {
  return `${side.direction}-${rule}`;
}

function totalOf(side: Side): number {
  return side.force + side.boundForce;
}

function Pull({ side, greatest }: { side: Side; greatest: number }) {
  const [named, others] = byStrength(side);
  const pieces = [
    ...named.map(({ rule, force }) => ({ label: rule.label, force, rule: rule.number })),
    {
      label: `${others.length} more`,
      force: others.reduce((sum, { force }) => sum + force, 0),
      rule: "weaker" as const,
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
