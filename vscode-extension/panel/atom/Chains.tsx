/** The strongest force each way, followed back to the observations that it rests on. */

import type { Atom, Chain } from "../../src/protocol/viewer";
import { Empty, Icon } from "../parts/controls";
import { amount, belief } from "../parts/format";
import { AtomLink, PlaceLink, RuleLink, Words } from "../parts/text";
import { useAnswer } from "../state/useAnswer";
import { ReasonText } from "./Reasons";

export function Chains({ atom }: { atom: Atom }) {
  const { result, failure } = useAnswer("chains", { atom: atom.atom });
  if (failure || result?.length === 0) {
    const why = atom.kind === "target" ? "No force acts on this atom" : "Chains end here: this value is given";
    return <Empty icon="link" title={failure?.message ?? why} />;
  }
  const downFirst = result?.toSorted((one, other) => one.direction.localeCompare(other.direction));
  return (
    <div class="sides">
      {downFirst?.map((chain) => (
        <ChainView key={chain.direction} chain={chain} />
      ))}
    </div>
  );
}

function ChainView({ chain: { direction, links, observations, ending } }: { chain: Chain }) {
  return (
    <section class={`side ${direction}`}>
      <h2>
        <Icon name={`arrow-${direction}`} />
        Where the {direction}ward force comes from
      </h2>
      <ol class="chain">
        {links.map(({ atom, reason }) => (
          <li key={atom.atom} class={reason.direction}>
            <div class="stop">
              <AtomLink atom={atom.atom} />
              <span class="muted">{belief(atom.value)}</span>
            </div>
            <h3>
              <RuleLink rule={reason.ground.rule} />
              <PlaceLink place={reason.ground.rule.place} />
              <span class="force">
                {reason.direction} {amount(reason.force)}
              </span>
            </h3>
            <ReasonText reason={reason} />
          </li>
        ))}
        <li class="ending">
          <p>
            <Words text={ending} />
          </p>
          {observations.map(({ atom, place, value }) => (
            <div key={atom} class="stop">
              <AtomLink atom={atom} />
              <PlaceLink place={place} />
              <span class="muted">{belief(value)}</span>
            </div>
          ))}
        </li>
      </ol>
    </section>
  );
}
