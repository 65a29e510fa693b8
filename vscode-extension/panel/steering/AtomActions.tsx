import "./steering.css";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Atom, DecisionKind } from "../../src/protocol/viewer";
import { Button, Form } from "../parts/controls";
import { belief } from "../parts/format";
import { rescueFocus } from "../parts/Page";
import { change, tryOut } from "../state/session";

/** The actions that need a value. */
const VALUED = {
  fix: { name: "Fix", icon: "lock-small", submit: "Fix", hint: "Hold it at a value, and let the others follow" },
  prefer: { name: "Prefer", icon: "thumbsup", submit: "Prefer", hint: "Pull it towards a value, as one more rule" },
  whatIf: { name: "What if", icon: "beaker", submit: "Try", hint: "Try a value without saving anything" },
};
type Valued = keyof typeof VALUED;

export function AtomActions({ atom: { atom, kind, value, decision } }: { atom: Atom }) {
  const [action, setAction] = useState<Valued>();
  const buttons = useRef<HTMLDivElement>(null);
  useEffect(() => rescueFocus(buttons.current?.querySelector("button")), [action, decision]);
  const decide = (kind: DecisionKind, value: number | null = null) => change("decide", { kind, atom, value });
  const offered: Valued[] = kind === "target" ? ["fix", "prefer", "whatIf"] : kind === "observed" ? ["whatIf"] : [];

  async function submit(value: number) {
    if (action === "whatIf") {
      await tryOut(({ values }) => (values[atom] = value));
    } else if (action && (await decide(action, value))) {
      setAction(undefined);
    }
  }

  return (
    <div>
      <div ref={buttons} class="actions">
        {offered.map((name) => (
          <Button
            key={name}
            icon={VALUED[name].icon}
            title={VALUED[name].hint}
            pressed={action === name}
            onClick={() => setAction(action === name ? undefined : name)}
          >
            {VALUED[name].name}…
          </Button>
        ))}
        {kind === "target" && (decision === null || decision === "add") && (
          <Button icon="circle-slash" title="Hold it at 0" onClick={() => decide("reject")}>
            Reject
          </Button>
        )}
        {kind === "unlisted" && (
          <Button icon="add" title="Add it to the data, as true" onClick={() => decide("add", 1)}>
            Add
          </Button>
        )}
        {decision && (
          <Button icon="unlock" onClick={() => decide(decision === "add" ? "remove" : "release")}>
            {decision === "add" ? "Remove" : "Release"}
          </Button>
        )}
      </div>
      {action && (
        <ValueForm
          key={action}
          action={action}
          initial={action === "prefer" ? 1 : value}
          onSubmit={submit}
          onCancel={() => setAction(undefined)}
        />
      )}
    </div>
  );
}

function ValueForm(props: { action: Valued; initial: number; onSubmit(value: number): void; onCancel(): void }) {
  const [text, setText] = useState(belief(props.initial));
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.select(), []);
  const shared = {
    min: 0,
    max: 1,
    value: text,
    onInput: (event: Event) => setText((event.target as HTMLInputElement).value),
    onKeyDown: ({ key }: KeyboardEvent) => key === "Escape" && props.onCancel(),
  };
  return (
    <Form class="value-form" onSubmit={() => props.onSubmit(Number(text))}>
      <input
        type="range"
        aria-label="Slide the value"
        step={0.01}
        {...shared}
        // A what-if saves nothing, so it can follow the slider.
        onChange={(event) => props.action === "whatIf" && props.onSubmit(event.currentTarget.valueAsNumber)}
      />
      <input ref={field} type="number" aria-label="Value" step="any" required {...shared} />
      <button type="submit" class="primary">
        {VALUED[props.action].submit}
      </button>
    </Form>
  );
}
