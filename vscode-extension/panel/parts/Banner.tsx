import type { ComponentChildren } from "preact";
import type { Failure, Problem } from "../../src/protocol/viewer";
import { Icon, IconButton, Message } from "./controls";
import { PlaceLink } from "./text";

export function Banner(props: { tone: string; icon: string; action: ComponentChildren; children: ComponentChildren }) {
  return (
    <div class={`banner ${props.tone}`}>
      <Icon name={props.icon} />
      <div>{props.children}</div>
      {props.action}
    </div>
  );
}

export function Refusal({ failure, onDismiss }: { failure: Failure; onDismiss(): void }) {
  const dismiss = <IconButton icon="close" label="Dismiss" onClick={onDismiss} />;
  return (
    <Banner tone="error" icon="error" action={dismiss}>
      <Message text={failure.message} />
      <Problems problems={failure.problems} />
    </Banner>
  );
}

export function Problems({ problems }: { problems: Problem[] }) {
  return (
    <ul class="problems">
      {problems.map(({ message, place, related }) => (
        <li key={message}>
          <Message text={message} /> <PlaceLink place={place} />
          <Problems problems={related} />
        </li>
      ))}
    </ul>
  );
}
