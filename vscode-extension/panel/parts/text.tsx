/** The user's words. They only ever become text nodes, so no constant can be taken for markup. */

import type { ComponentChildren } from "preact";
import type { Atom, DecisionKind, Place, Rule, Text } from "../../src/protocol/viewer";
import { editor } from "../state/editor";
import { open } from "../state/view";
import { Icon } from "./controls";

export const DECIDED: Record<DecisionKind, { icon: string; word: string }> = {
  fix: { icon: "lock-small", word: "fixed" },
  prefer: { icon: "thumbsup", word: "preferred" },
  reject: { icon: "circle-slash", word: "rejected" },
  add: { icon: "add", word: "added" },
  release: { icon: "unlock", word: "released" },
  remove: { icon: "remove", word: "removed" },
};

function Link(props: { class?: string; title: string; onClick(): void; children: ComponentChildren }) {
  function onClick(event: Event) {
    event.preventDefault();
    event.stopPropagation();
    props.onClick();
  }
  return (
    // biome-ignore lint/a11y/useValidAnchor: A button cannot wrap with its sentence.
    <a href="#open" class={props.class} title={props.title} onClick={onClick}>
      {props.children}
    </a>
  );
}

export function AtomLink({ atom, children }: { atom: string; children?: ComponentChildren }) {
  return (
    <Link class="atom-link" title={atom} onClick={() => open({ atom })}>
      {children ?? <AtomName atom={atom} />}
    </Link>
  );
}

export function AtomName({ atom }: { atom: string }) {
  const bracket = Math.max(0, atom.indexOf("("));
  return (
    <code class="atom-name">
      <span class="predicate">{atom.slice(0, bracket)}</span>
      {atom.slice(bracket)}
    </code>
  );
}

export function RuleLink({ rule }: { rule: Rule }) {
  return (
    <Link class="rule-link" title={rule.text} onClick={() => open({ rule: rule.number })}>
      {rule.label}
    </Link>
  );
}

export function Words({ text }: { text: Text }) {
  return <>{text.map(({ text, atom }) => (atom ? <AtomLink atom={atom}>{text}</AtomLink> : text))}</>;
}

export function PlaceLink({ place }: { place: Place | null }) {
  return (
    place && (
      <Link class="place" title={`${place.path}:${place.line}`} onClick={() => editor("reveal", place)}>
        {place.path.split(/[\\/]/).at(-1)}:{place.line}
      </Link>
    )
  );
}

/** Whatever sets an atom apart from a target that the rules alone have settled. */
export function Marks({ atom }: { atom: Atom }) {
  return (
    <>
      {atom.decision && <Mark {...DECIDED[atom.decision]} />}
      {atom.kind !== "target" && <Mark icon="eye" word={atom.kind} />}
      {atom.undecided && <Undecided />}
    </>
  );
}

export function Undecided() {
  return <Mark icon="arrow-both" word="undecided" title="Undecided: the rules allow other beliefs just as well" />;
}

export function Mark({ icon, word, title = word }: { icon: string; word: string; title?: string }) {
  return (
    <span class={`mark ${word}`} title={title}>
      <Icon name={icon} />
      <span>{word}</span>
    </span>
  );
}
