import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";

export function Icon({ name }: { name: string }) {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

interface IconButtonProps {
  icon: string;
  label: string;
  onClick(): void;
  pressed?: boolean;
  disabled?: boolean;
}

export function IconButton({ icon, label, pressed, ...rest }: IconButtonProps) {
  return (
    <button type="button" class="icon-button" title={label} aria-label={label} aria-pressed={pressed} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

interface ButtonProps {
  children: ComponentChildren;
  onClick(): void;
  look?: "button" | "primary" | "link" | "quiet";
  icon?: string;
  title?: string;
  pressed?: boolean;
  disabled?: boolean;
}

export function Button({ children, look = "button", icon, pressed, ...rest }: ButtonProps) {
  return (
    <button type="button" class={look} aria-pressed={pressed} {...rest}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface ChoiceProps<Value extends string> {
  label: string;
  options: [value: NoInfer<Value>, text: string][];
  value: Value;
  onChange(value: NoInfer<Value>): void;
}

export function Select<Value extends string>({ label, options, value, onChange }: ChoiceProps<Value>) {
  return (
    <select aria-label={label} title={label} value={value} onChange={(e) => onChange(e.currentTarget.value as Value)}>
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Tabs<Value extends string>({ label, options, value, onChange }: ChoiceProps<Value>) {
  function onKeyDown({ key, altKey, target }: KeyboardEvent) {
    const tab = target as HTMLElement;
    const next = { ArrowLeft: tab.previousElementSibling, ArrowRight: tab.nextElementSibling }[key];
    if (!altKey && next instanceof HTMLElement) {
      next.focus();
      next.click();
    }
  }
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
      {options.map(([option, text]) => (
        <button
          key={option}
          type="button"
          role="tab"
          aria-selected={option === value}
          tabIndex={option === value ? 0 : -1}
          onClick={() => onChange(option)}
        >
          {text}
        </button>
      ))}
    </div>
  );
}

/** The browser checks the fields before `onSubmit` is called. */
export function Form(props: { class: string; onSubmit(): void; children: ComponentChildren }) {
  function onSubmit(event: Event) {
    event.preventDefault();
    props.onSubmit();
  }
  return (
    <form class={props.class} onSubmit={onSubmit}>
      {props.children}
    </form>
  );
}

interface FoldProps {
  id?: string;
  summary: string;
  /** Opens it when it becomes true. */
  unfold?: boolean;
  children: ComponentChildren;
}

/** What is folded away is not rendered, and so asks the server nothing. */
export function Fold({ id, summary, unfold = false, children }: FoldProps) {
  const [isOpen, setOpen] = useState(false);
  useEffect(() => setOpen((wasOpen) => wasOpen || unfold), [unfold]);
  return (
    <>
      <button id={id} type="button" class="fold" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <Icon name={isOpen ? "chevron-down" : "chevron-right"} />
        {summary}
      </button>
      {isOpen && children}
    </>
  );
}

interface PagesProps {
  from: number;
  to: number;
  /** How many pages to show before the user asks for more. */
  first: number;
  page(offset: number, limit: number): ComponentChildren;
}

export const PAGE_SIZE = 25;

/** The first few of some items, and the others on request. */
export function Some<Item>({ items, few, show }: { items: Item[]; few: number; show(item: Item): ComponentChildren }) {
  const page = (offset: number, limit: number) => items.slice(offset, offset + limit).map(show);
  return (
    <>
      {page(0, few)}
      <Pages from={few} to={items.length} first={0} page={page} />
    </>
  );
}

export function Pages({ from, to, first, page }: PagesProps) {
  const [count, setCount] = useState(first);
  const offsets = Array.from({ length: count }, (_, index) => from + index * PAGE_SIZE).filter((at) => at < to);
  const left = to - from - count * PAGE_SIZE;
  return (
    <>
      {offsets.map((offset) => page(offset, Math.min(PAGE_SIZE, to - offset)))}
      {left > 0 && (
        <button type="button" class="fold" onClick={() => setCount(count + 1)}>
          <Icon name="ellipsis" />
          {left.toLocaleString("en")} more
        </button>
      )}
    </>
  );
}

/** The server's messages put code between backticks. */
export function Message({ text }: { text: string }) {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}

export function Empty({ icon, title, children }: { icon: string; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <Icon name={icon} />
      <h2>
        <Message text={title} />
      </h2>
      {children}
    </div>
  );
}
