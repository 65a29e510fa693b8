import type { GroundRule, Params } from "../../src/protocol/viewer";
import { amount } from "../parts/format";
import { Words } from "../parts/text";
import { useAnswer } from "../state/useAnswer";

export function GroundRules(params: Params<"groundRules">) {
  const page = useAnswer("groundRules", params).result;
  return (
    <>
      {page?.items.map((ground) => (
        <div key={ground.row} class={`reason ${ground.state}`}>
          <StateMark ground={ground} />
          <RawRule ground={ground} />
        </div>
      ))}
    </>
  );
}

export function RawRule({ ground }: { ground: GroundRule }) {
  return (
    <p class="raw">
      <code>
        <Words text={ground.raw} />
      </code>
      <small>{ground.arithmetic}</small>
    </p>
  );
}

export function StateMark({ ground: { state, distance } }: { ground: GroundRule }) {
  const label = state === "violated" ? `violated by ${amount(distance)}` : state;
  return <span class={`state ${state}`} role="img" title={label} aria-label={label} />;
}
