/** How well the shown run agrees with the truth, where it does not, and which rules are to thank. */

import "./scores.css";
import { useState } from "preact/hooks";
import type { Contribution, Reply, Score } from "../../src/protocol/viewer";
import { Button, Empty, Message, Select } from "../parts/controls";
import { belief } from "../parts/format";
import { AtomLink, RuleLink } from "../parts/text";
import { ask, revision } from "../state/session";
import { useAnswer } from "../state/useAnswer";
import { ALL_TARGETS, go } from "../state/view";

const WORST_SHOWN = 10;
const LEAST_SHOWN = 0.00005;

export function Scores() {
  const { result, failure } = useAnswer("scores", {});
  if (!result) {
    return failure ? <Empty icon="target" title={failure.message} /> : null;
  }
  if (!result.length) {
    return <Empty icon="target" title="No target has a truth value. List some under `truth` in the config." />;
  }
  const predicates = [...new Set(result.map((score) => score.predicate))];
  return (
    <article class="page sheet scores" aria-label="Scores">
      {predicates.map((predicate) => (
        <Metrics key={predicate} predicate={predicate} scores={result.filter((one) => one.predicate === predicate)} />
      ))}
      <WorstErrors />
      <Contributions scores={result} />
    </article>
  );
}

/** The model's main score, for the footer. */
export function MainScore() {
  const score = useAnswer("scores", {}).result?.find(({ primary }) => primary);
  return score ? (
    <Button look="link" onClick={() => go({ tab: "scores" })}>
      {nameOf(score.metric)} {score.value.toFixed(4)} <Change score={score} />
    </Button>
  ) : null;
}

function Metrics({ predicate, scores }: { predicate: string; scores: Score[] }) {
  return (
    <section aria-label={`Metrics of ${predicate}`}>
      <h2>{predicate}</h2>
      <div class="families">
        {[...new Set(scores.map(({ family }) => family))].map((family) => (
          <table key={family}>
            <caption>{family}</caption>
            <tbody>{scores.filter((score) => score.family === family).map(MetricRow)}</tbody>
          </table>
        ))}
      </div>
    </section>
  );
}

function MetricRow(score: Score) {
  return (
    <tr key={score.metric} class={score.primary ? "main" : undefined}>
      <th scope="row">{nameOf(score.metric)}</th>
      <td>{score.value.toFixed(4)}</td>
      <td>
        <Change score={score} />
      </td>
    </tr>
  );
}

function Change({ score: { value, before, lowerIsBetter } }: { score: Score }) {
  const change = value - (before ?? value);
  return Math.abs(change) < LEAST_SHOWN ? null : <Signed amount={change} isGood={change < 0 === lowerIsBetter} />;
}

function Signed({ amount, isGood }: { amount: number; isGood: boolean }) {
  const verdict = isGood ? "better" : "worse";
  return (
    <span class={`score-change ${verdict}`} title={verdict}>
      {amount < 0 ? "−" : "+"}
      {Math.abs(amount).toFixed(4)}
    </span>
  );
}

function WorstErrors() {
  const { result } = useAnswer("atoms", { ...ALL_TARGETS, sort: "error", offset: 0, limit: WORST_SHOWN });
  const wrong = result?.items.filter(({ value, truth }) => truth !== null && belief(value) !== belief(truth));
  return (
    <section aria-label="Worst errors">
      <h2>Worst errors</h2>
      {wrong?.length === 0 && <p class="muted">Every belief matches its truth value.</p>}
      <table>
        <Headings names={wrong?.length ? ["Atom", "Belief", "Truth"] : []} />
        <tbody>
          {wrong?.map(({ atom, value, truth }) => (
            <tr key={atom}>
              <th scope="row">
                <AtomLink atom={atom} />
              </th>
              <td>{belief(value)}</td>
              <td>{belief(truth ?? 0)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

/** It takes one solve for each rule, so it waits to be asked. */
function Contributions({ scores }: { scores: Score[] }) {
  const [metric, setMetric] = useState(scores.find(({ primary }) => primary)?.metric ?? "mse");
  const question = `${metric} ${revision.value}`;
  const [asked, setAsked] = useState<{ question: string; reply: Reply<Contribution[]> }>();
  const reply = asked?.question === question ? asked.reply : undefined;
  const metrics = [...new Set(scores.map((score) => score.metric))];

  async function measure() {
    setAsked({ question, reply: {} });
    const reply = await ask("contributions", { metric });
    setAsked((latest) => (latest?.question === question ? { question, reply } : latest));
  }

  return (
    <section aria-label="What each rule contributes">
      <h2>What each rule contributes</h2>
      <p class="choice">
        <Select label="Metric" options={metrics.map((one) => [one, nameOf(one)])} value={metric} onChange={setMetric} />
        {!reply && <Button onClick={measure}>Switch each rule off in turn</Button>}
        {reply && !reply.result && <Message text={reply.failure?.message ?? "Solving…"} />}
      </p>
      {reply?.result && (
        <table>
          <Headings names={["Rule", "Without it", "Its gain"]} />
          <tbody>{reply.result.map(ContributionRow)}</tbody>
        </table>
      )}
    </section>
  );
}

function ContributionRow({ rule, without, gain }: Contribution) {
  return (
    <tr key={rule.number}>
      <th scope="row">
        <RuleLink rule={rule} /> <code class="muted">{rule.text}</code>
      </th>
      <td>{without.toFixed(4)}</td>
      <td>{Math.abs(gain) < LEAST_SHOWN ? "none" : <Signed amount={gain} isGood={gain > 0} />}</td>
    </tr>
  );
}

function Headings({ names }: { names: string[] }) {
  return (
    <thead class="muted">
      <tr>
        {names.map((name) => (
          <th key={name} scope="col">
            {name}
          </th>
        ))}
      </tr>
    </thead>
  );
}

function nameOf(metric: string): string {
  return metric.replaceAll("_", " ").replace(/\b(f1|mae|r?mse|auroc|auprc)\b/, (short) => short.toUpperCase());
}
