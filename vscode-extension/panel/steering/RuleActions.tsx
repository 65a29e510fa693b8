import { useState } from "preact/hooks";
import type { Rule } from "../../src/protocol/viewer";
import { Button, Form, Icon } from "../parts/controls";
import { overview, tryOut } from "../state/session";

export function RuleActions({ rule: { number, weight } }: { rule: Rule }) {
  const [typed, setTyped] = useState<string>();
  const text = typed ?? String(weight);
  const isOff = overview.value?.trial?.off.includes(number) ?? false;

  async function tryWeight() {
    await tryOut(({ weights }) => (weights[number] = Number(text)));
    setTyped(undefined);
  }

  function toggle() {
    tryOut((trial) => {
      trial.off = isOff ? trial.off.filter((other) => other !== number) : [...trial.off, number];
      delete trial.weights[number];
    });
  }

  return (
    <Form class="actions" onSubmit={tryWeight}>
      <span class="muted">What if</span>
      {weight !== null && !isOff && (
        <>
          <input
            type="number"
            aria-label="Weight"
            min={0}
            step="any"
            required
            value={text}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
          <button type="submit" class="button">
            <Icon name="beaker" />
            Try weight
          </button>
        </>
      )}
      <Button icon={isOff ? "check" : "circle-slash"} onClick={toggle}>
        Switch {isOff ? "on" : "off"}
      </Button>
    </Form>
  );
}
