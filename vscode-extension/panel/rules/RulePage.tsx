import type { RuleSummary } from "../../src/protocol/viewer";
import { Empty, Pages } from "../parts/controls";
import { shortCount } from "../parts/format";
import { Page } from "../parts/Page";
import { PlaceLink } from "../parts/text";
import { useAnswer } from "../state/useAnswer";
import { RuleActions } from "../steering/RuleActions";
import { GroundRules } from "./GroundRules";
import { MEASURES } from "./RuleTable";

export function RulePage({ number }: { number: number }) {
  const { result, failure } = useAnswer("rules", {});
  const summary = result?.find(({ rule }) => rule.number === number);
  return (
    <Page label="Rule">
      {summary ? (
        <Details summary={summary} />
      ) : (
        (result || failure) && <Empty icon="question" title={failure?.message ?? "This rule is not part of this run"} />
      )}
    </Page>
  );
}

function Details({ summary }: { summary: RuleSummary }) {
  const { rule, groundings, active, violated } = summary;
  const states = Object.entries({ violated, binding: active - violated, slack: groundings - active });
  return (
    <>
      <header class="rule-heading">
        <div class="identity">
          <b>{rule.label}</b>
          <PlaceLink place={rule.place} />
        </div>
        {rule.description && <h1>{rule.description}</h1>}
        {rule.place && <code class="source">{rule.text}</code>}
      </header>
      {rule.place && <RuleActions rule={rule} />}
      <dl class="measures">
        {MEASURES.map(({ key, long, format }) => (
          <div key={key}>
            <dt>{long}</dt>
            <dd>{format(summary[key])}</dd>
          </div>
        ))}
      </dl>
      <section class="ground-rules" aria-label="Ground rules">
        <div class="states" aria-hidden="true">
          {states.map(([state, count]) => count > 0 && <span key={state} class={state} style={{ flexGrow: count }} />)}
        </div>
        <p class="notes">
          {states.map(([state, count]) => (
            <span key={state}>
              <span class={`state ${state}`} /> {shortCount(count)} {state}
            </span>
          ))}
        </p>
        <Pages
          from={0}
          to={groundings}
          first={1}
          page={(offset, limit) => <GroundRules key={offset} rule={rule.number} offset={offset} limit={limit} />}
        />
      </section>
    </>
  );
}
