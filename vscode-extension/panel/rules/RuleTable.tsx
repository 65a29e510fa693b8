/** Table and chart in one: the column that sorts the rules is also drawn, as a bar under each. */

import "./rules.css";
import { signal } from "@preact/signals";
import type { RuleSummary } from "../../src/protocol/viewer";
import { Empty, Icon } from "../parts/controls";
import { amount, counted, percent, shortCount } from "../parts/format";
import { RuleLink } from "../parts/text";
import { useAnswer } from "../state/useAnswer";
import { open, route } from "../state/view";

interface Measure {
  key: Exclude<keyof RuleSummary, "rule">;
  short: string;
  long: string;
  format(value: number): string;
}

const COST: Measure = { key: "cost", short: "Cost", long: "Cost", format: amount };
export const MEASURES: Measure[] = [
  { key: "groundings", short: "All", long: "Ground rules", format: shortCount },
  { key: "active", short: "Active", long: "Active", format: shortCount },
  { key: "violated", short: "Violated", long: "Violated", format: shortCount },
  { key: "distance", short: "Total", long: "Total dissatisfaction", format: amount },
  { key: "meanDistance", short: "Mean", long: "Mean dissatisfaction", format: amount },
  COST,
];

const sortedBy = signal<Measure | undefined>(COST);

export function RuleTable() {
  const { result, failure } = useAnswer("rules", {});
  if (!result) {
    return failure ? <Empty icon="law" title={failure.message} /> : null;
  }
  const drawn = sortedBy.value ?? COST;
  const rules = sortedBy.value ? result.toSorted((one, other) => other[drawn.key] - one[drawn.key]) : result;
  const greatest = Math.max(...rules.map((summary) => summary[drawn.key]));
  return (
    <div class="rule-table">
      <table>
        <colgroup>
          <col />
          {MEASURES.map(({ key }) => (
            <col key={key} class={key} />
          ))}
        </colgroup>
        <thead>
          <tr class="topics">
            <td />
            <th colSpan={3}>Ground rules</th>
            <th colSpan={2}>Dissatisfaction</th>
            <td />
          </tr>
          <tr>
            <Heading text={counted(rules.length, "rule")} title="Sort as in the file" />
            {MEASURES.map((measure) => (
              <Heading key={measure.key} text={measure.short} title={`${measure.long}: sort and draw`} by={measure} />
            ))}
          </tr>
        </thead>
        {rules.map((summary) => (
          <Row key={summary.rule.number} summary={summary} drawn={drawn} share={summary[drawn.key] / greatest} />
        ))}
      </table>
    </div>
  );
}

function Heading({ text, title, by }: { text: string; title: string; by?: Measure }) {
  const isUsed = sortedBy.value === by;
  return (
    <th scope="col">
      <button type="button" class="sort" title={title} aria-pressed={isUsed} onClick={() => (sortedBy.value = by)}>
        {text}
        {isUsed && <Icon name={by ? "arrow-small-down" : "arrow-small-up"} />}
      </button>
    </th>
  );
}

function Row({ summary, drawn, share }: { summary: RuleSummary; drawn: Measure; share: number }) {
  const { rule } = summary;
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: The rule's name is a link to the same page.
    <tbody class={route.value.rule === rule.number ? "chosen" : undefined} onClick={() => open({ rule: rule.number })}>
      <tr>
        <th scope="row">
          <RuleLink rule={rule} />
        </th>
        {MEASURES.map(({ key, format }) => (
          <td key={key} class={key === drawn.key ? "drawn" : undefined}>
            {format(summary[key])}
          </td>
        ))}
      </tr>
      <tr>
        <td colSpan={MEASURES.length + 1}>
          {rule.place ? <code>{rule.text}</code> : rule.description}
          <div class="gauge" style={{ "--belief": percent(share) }} />
        </td>
      </tr>
    </tbody>
  );
}
