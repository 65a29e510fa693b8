/** A table of any length, and the page of its chosen row beside it. */

import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { Empty, Select } from "../parts/controls";
import { VirtualList } from "../parts/VirtualList";

/** `width` is a track of a CSS grid. */
export interface Column<Item> {
  title: string;
  width: string;
  cell(item: Item): ComponentChildren;
}

interface TableProps<Item> {
  label: string;
  items: Item[];
  columns: Column<NoInfer<Item>>[];
  chosen: Item | undefined;
  onChoose(item: Item): void;
  /** For a double click, or Enter on the row that is chosen already. */
  onOpen?(item: NoInfer<Item>): void;
}

interface BrowserProps<Item> extends Omit<TableProps<Item>, "chosen" | "onChoose"> {
  filters: ComponentChildren;
  choice: Signal<string>;
  keyOf(item: NoInfer<Item>): string;
  page(item: Item): ComponentChildren;
  class?: string;
}

export function Table<Item>({ label, items, columns, chosen, onChoose, onOpen }: TableProps<Item>) {
  const at = (index: number) => items[index] as Item;
  const place = chosen === undefined ? -1 : items.indexOf(chosen);
  const tracks = { "--tracks": columns.map(({ width }) => width).join(" ") };
  const row = (index: number) => (
    // biome-ignore lint/a11y/noStaticElementInteractions: The list takes the keys for its rows.
    <div class="row" onDblClick={() => onOpen?.(at(index))}>
      {columns.map(({ cell }, place) => (
        <span key={place}>{cell(at(index))}</span>
      ))}
    </div>
  );
  const onEnter = ({ key, target }: KeyboardEvent) => {
    if (key === "Enter" && chosen && (target as Element).querySelector(".cursor[aria-selected=true]")) {
      onOpen?.(chosen);
    }
  };
  return (
    <div class="table" style={tracks} onKeyDownCapture={onEnter}>
      <div class="row heading">
        {columns.map(({ title }) => (
          <span key={title} title={title}>
            {title}
          </span>
        ))}
      </div>
      <VirtualList
        label={label}
        count={items.length}
        row={row}
        reveal={Math.max(0, place)}
        isChosen={(index) => index === place}
        onChoose={(index) => index < items.length && onChoose(at(index))}
      />
    </div>
  );
}

/** If the chosen row is not among the items, the first stands in, and stays chosen once the user turns to its page. */
export function Browser<Item>({ filters, choice, keyOf, page, class: look = "", ...table }: BrowserProps<Item>) {
  const chosen = table.items.find((item) => keyOf(item) === choice.value) ?? table.items[0];
  return (
    <div class={`browser ${look}`}>
      <div class="listing">
        <div class="controls">
          {filters}
          <span class="count">{table.items.length.toLocaleString("en")}</span>
        </div>
        <Table {...table} chosen={chosen} onChoose={(item) => (choice.value = keyOf(item))} />
      </div>
      {chosen === undefined ? (
        <Empty icon="filter" title="Nothing to show">
          <p>No row passes these filters.</p>
        </Empty>
      ) : (
        <article key={keyOf(chosen)} class="page" aria-label="Details" onFocusIn={() => (choice.value = keyOf(chosen))}>
          {page(chosen)}
        </article>
      )}
    </div>
  );
}

export function Search({ label, text }: { label: string; text: Signal<string> }) {
  const onInput = (event: Event) => (text.value = (event.target as HTMLInputElement).value);
  return <input type="search" aria-label={label} placeholder={label} value={text.value} onInput={onInput} />;
}

/** Its first option, with the empty value, lets everything pass. */
export function Filter(props: { all: string; options: [string, string][]; choice: Signal<string> }) {
  const { all, options, choice } = props;
  const isGone = choice.value !== "" && !options.some(([value]) => value === choice.value);
  const entries: [string, string][] = [["", all], ...options];
  if (isGone) {
    entries.push([choice.value, choice.value]);
  }
  return <Select label={all} options={entries} value={choice.value} onChange={(value) => (choice.value = value)} />;
}

export function matches(search: string, ...texts: string[]): boolean {
  const wanted = search.trim().normalize().toLowerCase();
  return wanted === "" || texts.some((text) => text.toLowerCase().includes(wanted));
}
