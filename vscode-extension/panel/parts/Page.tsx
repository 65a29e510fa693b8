import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** The page of one atom or rule. */
export function Page({ label, children }: { label: string; children: ComponentChildren }) {
  const page = useRef<HTMLElement>(null);
  useLayoutEffect(() => rescueFocus(page.current), []);
  return (
    <article ref={page} class="page" aria-label={label} tabIndex={-1}>
      {children}
    </article>
  );
}

/** Gives an element the focus if what had it has gone, so that the keys go on working. */
export function rescueFocus(heir: HTMLElement | null | undefined): void {
  const focused = document.activeElement;
  if (document.hasFocus() && (focused === document.body || !focused?.checkVisibility({ visibilityProperty: true }))) {
    heir?.focus();
  }
}
