/** Whatever keeps the shown result from being simply that of the model as it now stands. */

import type { ComponentChildren } from "preact";
import type { Trial } from "../../src/protocol/viewer";
import { Banner, Refusal } from "../parts/Banner";
import { Button, IconButton, Message } from "../parts/controls";
import { AtomName } from "../parts/text";
import { editor } from "../state/editor";
import { model, overview, refusal, showCurrent, tryOut } from "../state/session";
import { useAnswer } from "../state/useAnswer";
import { titleOfRun } from "../steering/Runs";

export function Banners() {
  const { shown, trial, summary } = overview.value ?? {};
  const status = model.value?.status;
  const isCurrent = shown === "current";
  const run = (
    <Button look="link" onClick={() => editor("run")}>
      Run again
    </Button>
  );
  return (
    <div class="banners" role="status">
      {refusal.value && <Refusal failure={refusal.value} onDismiss={() => (refusal.value = undefined)} />}
      {isCurrent && status?.state === "failed" && !refusal.value && (
        <Banner tone="error" icon="error" action={<ShowProblems />}>
          <Message text={status.message} /> Below is the last good result.
        </Banner>
      )}
      {isCurrent && status?.state === "stale" && (
        <Banner tone="warning" icon="history" action={run}>
          The model has changed since this run.
        </Banner>
      )}
      {summary?.status === "stopped" && (
        <Banner tone="warning" icon="warning" action={run}>
          This run stopped short of the optimum.
        </Banner>
      )}
      {shown && !isCurrent && (
        <Banner
          tone="info"
          icon={trial ? "beaker" : "archive"}
          action={
            <Button look="link" onClick={showCurrent}>
              {trial ? "Discard" : "Close"}
            </Button>
          }
        >
          {trial ? <TrialParts trial={trial} /> : `Showing ${titleOfRun(shown)}.`}
        </Banner>
      )}
    </div>
  );
}

export function ShowProblems() {
  return (
    <Button look="link" onClick={() => editor("showProblems")}>
      Show problems
    </Button>
  );
}

function TrialParts({ trial }: { trial: Trial }) {
  const rules = useAnswer("rules", {}).result;
  const labelOf = (number: number) => rules?.find(({ rule }) => rule.number === number)?.rule.label;
  return (
    <div class="trial">
      What if
      {Object.entries(trial.values).map(([atom, value]) => (
        <TrialPart key={atom} drop={({ values }) => delete values[atom]}>
          <AtomName atom={atom} /> is {value}
        </TrialPart>
      ))}
      {Object.entries(trial.weights).map(([rule, weight]) => (
        <TrialPart key={rule} drop={({ weights }) => delete weights[rule]}>
          {labelOf(Number(rule))} weighs {weight}
        </TrialPart>
      ))}
      {trial.off.map((rule) => (
        <TrialPart key={`off ${rule}`} drop={({ off }) => off.splice(off.indexOf(rule), 1)}>
          {labelOf(rule)} is off
        </TrialPart>
      ))}
    </div>
  );
}

function TrialPart({ drop, children }: { drop(trial: Trial): void; children: ComponentChildren }) {
  return (
    <span class="chip">
      <span>{children}</span>
      <IconButton icon="close" label="Take out of the what-if" onClick={() => tryOut(drop)} />
    </span>
  );
}
