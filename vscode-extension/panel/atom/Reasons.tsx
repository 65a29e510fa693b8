import type { Explanation, Params, Reason, ReasonGroup, Side } from "../../src/protocol/viewer";
import { Fold, Icon, Pages } from "../parts/controls";
import { amount, belief, counted } from "../parts/format";
import { AtomLink, PlaceLink, RuleLink, Words } from "../parts/text";
import { RawRule, StateMark } from "../rules/GroundRules";
import { useAnswer } from "../state/useAnswer";
import { pointedRule, raw } from "../state/view";
import { anchorOf, Balance, byStrength } from "./Balance";

export function Reasons({ explanation: { atom, down, up, pushes } }: { explanation: Explanation }) {
  return (
    <>
      {atom.kind === "target" && <Balance down={down} up={up} />}
      {pushes.total > 0 && <Pushes pushes={pushes} />}
      <div class="sides">
        <SideView atom={atom.atom} side={down} />
        <SideView atom={atom.atom} side={up} />
      </div>
    </>
  );
}

/** The opening is left out where the rule's description, above it, has said the same. */
export function ReasonText({ reason: { ground, opening, particulars } }: { reason: Reason }) {
  if (raw.value) {
    return <RawRule ground={ground} />;
  }
  return (
    <p>
      {opening !== ground.rule.description && `${opening} `}
      <Words text={particulars} />
    </p>
  );
}

function SideView({ atom, side }: { atom: string; side: Side }) {
  const view = (group: ReasonGroup) => <Group key={group.rule.number} atom={atom} side={side} group={group} />;
  const [named, weaker] = byStrength(side);
  const idle = side.groups.filter(({ active }) => active === 0);
  return (
    <section class={`side ${side.direction}`} aria-label={side.question}>
      <header>
        <h2>
          <Icon name={`arrow-${side.direction}`} />
          {side.question}
        </h2>
        <p class="answer">{side.answer}</p>
      </header>
      <div>
        {named.map(view)}
        {weaker.length > 0 && (
          <Fold
            id={anchorOf(side, "weaker")}
            summary={counted(weaker.length, "weaker rule")}
            unfold={weaker.some(isPointedAt)}
          >
            {weaker.map(view)}
          </Fold>
        )}
        {idle.length > 0 && (
          <Fold summary={counted(idle.length, "inactive rule")} unfold={idle.some(isPointedAt)}>
            {idle.map(view)}
          </Fold>
        )}
      </div>
    </section>
  );
}

function Group({ atom, side, group }: { atom: string; side: Side; group: ReasonGroup }) {
  const { rule, active, count, force } = group;
  const given = group.reasons.slice(0, active);
  const about = { atom, rule: rule.number, direction: side.direction };
  const page = (offset: number, limit: number) => <MoreReasons key={offset} {...about} offset={offset} limit={limit} />;
  const inactive = <Pages from={active} to={count} first={1} page={page} />;
  const isOpenedAlike = group.reasons.every(({ opening }) => opening === rule.description);
  return (
    <div
      id={anchorOf(side, rule.number)}
      class={active ? "group" : "group inactive"}
      aria-current={isPointedAt(group)}
      tabIndex={-1}
    >
      <h3>
        <RuleLink rule={rule} />
        <PlaceLink place={rule.place} />
        {active > 0 && (
          <span class="force" title="The force of all its ground rules">
            {amount(force)}
          </span>
        )}
      </h3>
      {!raw.value && isOpenedAlike && <p class="description">{rule.description || <code>{rule.text}</code>}</p>}
      {given.map((reason) => (
        <ReasonRow key={reason.ground.row} reason={reason} hasOwnForce={active > 1} />
      ))}
      <Pages from={given.length} to={active} first={0} page={page} />
      {active === 0 ? inactive : count > active && <Fold summary={`${count - active} inactive`}>{inactive}</Fold>}
    </div>
  );
}

function isPointedAt({ rule }: ReasonGroup): boolean {
  return rule.number === pointedRule.value;
}

function MoreReasons(params: Params<"reasons">) {
  const reasons = useAnswer("reasons", params).result?.items;
  return (
    <>
      {reasons?.map((reason) => (
        <ReasonRow key={reason.ground.row} reason={reason} hasOwnForce={reason.ground.active} />
      ))}
    </>
  );
}

function ReasonRow({ reason, hasOwnForce }: { reason: Reason; hasOwnForce: boolean }) {
  return (
    <div class={`reason ${reason.ground.state}`}>
      <StateMark ground={reason.ground} />
      <ReasonText reason={reason} />
      <span class="force" title="Force">
        {hasOwnForce && amount(reason.force)}
      </span>
    </div>
  );
}

function Pushes({ pushes: { items, total } }: { pushes: Explanation["pushes"] }) {
  return (
    <section class="side" aria-label="What it moves">
      <h2>
        <Icon name="export" />
        What it moves
      </h2>
      {items.map(({ atom, direction, force }) => (
        <div key={atom.atom} class={`push ${direction}`}>
          <AtomLink atom={atom.atom} />
          <span class="muted">{belief(atom.value)}</span>
          <span class="force">
            {direction} {amount(force)}
          </span>
        </div>
      ))}
      {total > items.length && <p class="muted">And {counted(total - items.length, "other target")}, less strongly.</p>}
    </section>
  );
}
