/** A list that renders only the rows in sight, however many there are. */

import type { ComponentChildren } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { useSize } from "./useSize";

const ROW_HEIGHT = 24;
/** The browser scrolls ahead of the script, into these. */
const SPARE_ROWS = 8;
/** Browsers cap an element's height, sooner on dense screens. Past this one, a scrolled pixel stands for several. */
const TALLEST = 6_000_000;

interface Props {
  label: string;
  count: number;
  row(index: number): ComponentChildren;
  isChosen(index: number): boolean;
  onChoose(index: number): void;
  onShow?(first: number, last: number): void;
  /** The cursor goes to this row, and brings it into sight, whenever it or the list's height changes. */
  reveal?: number;
}

export function VirtualList({ label, count, row, isChosen, onChoose, onShow, reveal }: Props) {
  const id = useId();
  const box = useRef<HTMLDivElement>(null);
  const { height } = useSize(box);
  const [scrollTop, setScrollTop] = useState(0);
  const [cursor, setCursor] = useState(0);

  const fullHeight = count * ROW_HEIGHT;
  const stretch = fullHeight > TALLEST ? (fullHeight - height) / (TALLEST - height) : 1;
  const top = scrollTop * stretch;
  const first = Math.max(0, Math.floor(top / ROW_HEIGHT) - SPARE_ROWS);
  const last = Math.min(count - 1, Math.floor((top + height) / ROW_HEIGHT) + SPARE_ROWS);
  const indices = Array.from({ length: last - first + 1 }, (_, offset) => first + offset);

  useEffect(() => onShow?.(first, last), [first, last]);
  useEffect(() => {
    if (reveal !== undefined && height > 0) {
      moveTo(reveal);
    }
  }, [reveal, height]);

  function moveTo(next: number) {
    const nearest = Math.max((next + 1) * ROW_HEIGHT - height, Math.min(top, next * ROW_HEIGHT));
    setCursor(next);
    box.current?.scrollTo({ top: nearest / stretch });
  }

  function onKeyDown(event: KeyboardEvent) {
    const page = Math.floor(height / ROW_HEIGHT) - 1;
    const move = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -count, End: count }[event.key];
    if (move !== undefined) {
      moveTo(Math.max(0, Math.min(count - 1, cursor + move)));
      event.preventDefault();
    } else if (event.key === "Enter") {
      onChoose(cursor);
    }
  }

  return (
    <div
      ref={box}
      class="virtual-list"
      role="listbox"
      aria-label={label}
      aria-activedescendant={`${id}-${cursor}`}
      tabIndex={0}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: `${Math.min(fullHeight, TALLEST)}px` }}>
        {indices.map((index) => (
          // biome-ignore lint/a11y: The list holds the focus, and takes the keys for its rows.
          <div
            key={index}
            id={`${id}-${index}`}
            role="option"
            class={index === cursor ? "cursor" : undefined}
            aria-selected={isChosen(index)}
            aria-posinset={index + 1}
            aria-setsize={count}
            style={{ top: `${index * ROW_HEIGHT - (top - scrollTop)}px`, height: `${ROW_HEIGHT}px` }}
            onClick={() => {
              setCursor(index);
              onChoose(index);
            }}
          >
            {row(index)}
          </div>
        ))}
      </div>
    </div>
  );
}
