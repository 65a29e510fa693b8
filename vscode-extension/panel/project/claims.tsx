/** How any claim shows its belief, and what can be done with it. */

import type { ComponentChildren } from "preact";
import type { Step } from "../../src/protocol/pipelines";
import { Button, IconButton, Select } from "../parts/controls";
import { belief, percent } from "../parts/format";
import { DECIDED, Mark, Undecided } from "../parts/text";
import { type Claim, decisionOn, editor, kept, running } from "./state";
import type { Column } from "./Table";

export const BELIEVED = 0.5;
const LEAST = { believed: BELIEVED, possible: 0.005, all: 0 };
const least = kept<keyof typeof LEAST>("least", "believed");

export const BELIEF_COLUMN: Column<Claim> = {
  title: "Belief",
  width: "84px",
  cell: (claim) => <Belief claim={claim} />,
};

export function explain({ phase, atom }: Claim): void {
  if (atom) {
    editor("explain", phase, atom);
  }
}

/** What the user has decided on stays in sight, whatever its belief. */
export function isShown({ belief, atom }: Claim): boolean {
  return belief >= LEAST[least.value] || decisionOn(atom) !== undefined;
}

export function BeliefFilter() {
  const options: [keyof typeof LEAST, string][] = [
    ["believed", `Belief ≥ ${BELIEVED}`],
    ["possible", "Belief > 0"],
    ["all", "All candidates"],
  ];
  return <Select label="Least belief" options={options} value={least.value} onChange={(to) => (least.value = to)} />;
}

/** The style of an element of the class `shaded` or `gauge`. */
export function shade(value: number) {
  return { "--belief": percent(value) };
}

export function Belief({ claim }: { claim: Claim }) {
  return (
    <span class="belief-cell">
      {decisionOn(claim.atom) ? <Decided atom={claim.atom} /> : <span class="gauge" style={shade(claim.belief)} />}
      {claim.undecided && <Undecided />}
      {belief(claim.belief)}
    </span>
  );
}

export function Decided({ atom }: { atom: string }) {
  const decision = decisionOn(atom);
  return decision ? <Mark {...DECIDED[decision.kind]} /> : null;
}

export function TakeBack({ decision: { kind, atom, phase } }: { decision: Step }) {
  const step: Step = { kind: kind === "add" ? "remove" : "release", atom, phase };
  return (
    <Button icon="discard" disabled={running.value} onClick={() => editor("decide", step)}>
      Take back
    </Button>
  );
}

/** The top of a claim's page. */
export function ClaimHeader(props: { claim: Claim; note?: ComponentChildren; children: ComponentChildren }) {
  const { claim, note, children } = props;
  const decision = decisionOn(claim.atom);
  return (
    <header class="claim">
      <div>
        <small>{note}</small>
        <h1>{children}</h1>
      </div>
      <output aria-label="Belief">{belief(claim.belief)}</output>
      <div class="gauge" style={shade(claim.belief)} />
      <div class="controls" hidden={!claim.atom}>
        <Button icon="comment-discussion" onClick={() => explain(claim)}>
          Explain
        </Button>
        {decision ? (
          <TakeBack decision={{ ...decision, value: undefined }} />
        ) : (
          verdicts(claim).map(({ label, ...button }) => (
            <Button key={label} {...button}>
              {label}
            </Button>
          ))
        )}
        <Decided atom={claim.atom} />
        {claim.undecided && <Undecided />}
      </div>
    </header>
  );
}

/** A claim in one line of another's page. */
export function ClaimEntry({ claim, children }: { claim: Claim; children: ComponentChildren }) {
  const decision = decisionOn(claim.atom);
  return (
    <div class="entry">
      <span class="grows">{children}</span>
      <Belief claim={claim} />
      <IconButton icon="comment-discussion" label="Explain" onClick={() => explain(claim)} />
      {decision ? (
        <TakeBack decision={{ ...decision, value: undefined }} />
      ) : (
        verdicts(claim).map((button) => <IconButton key={button.label} {...button} />)
      )}
    </div>
  );
}

function verdicts({ phase, atom }: Claim) {
  const disabled = running.value;
  return [
    {
      label: "Confirm",
      icon: "check",
      disabled,
      onClick: () => editor("decide", { kind: "fix", phase, atom, value: 1 }),
    },
    {
      label: "Reject",
      icon: "circle-slash",
      disabled,
      onClick: () => editor("decide", { kind: "reject", phase, atom }),
    },
  ];
}
