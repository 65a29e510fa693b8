import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** The page of one atom or rule. It takes the focus if the link that led here has gone, so that the keys go on working. */
export function Page({ label, children }: { label: string; children: ComponentChildren }) {
  const page = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const focused = document.activeElement;
    if (document.hasFocus() && (focused === document.body || !focused?.checkVisibility({ visibilityProperty: true }))) {
      page.current?.focus();
    }
  }, []);
  return (
    <article ref={page} class="page" aria-label={label} tabIndex={-1}>
      {children}
    </article>
  );
}
