/** What the user has chosen to look at. All of it survives a reload. */

import { computed, signal } from "@preact/signals";
import type { SavedPanel, ShownModel, Subject } from "../../src/protocol/bridge";
import type { AtomQuery } from "../../src/protocol/viewer";
import { getState, setState } from "./channel";

export type Tab = "atoms" | "rules" | "scores" | "decisions" | "runs";
export type Aspect = "reasons" | "chain" | "graph";

export interface Route {
  tab: Tab;
  atom?: string;
  rule?: number;
  byCursor?: boolean;
}

interface Saved extends SavedPanel {
  trail: { routes: Route[]; at: number };
  query: AtomQuery;
  aspect: Aspect;
  raw: boolean;
}

const HOME: Route = { tab: "atoms" };
const LONGEST_TRAIL = 100;
export const ALL_TARGETS: AtomQuery = {
  search: "",
  predicate: "",
  arguments: [],
  kind: "targets",
  sort: "belief",
  descending: true,
};

const saved = getState() as Saved | undefined;
const trail = signal(saved?.trail ?? { routes: [HOME], at: 0 });

export const pinned = signal(saved?.pinned ?? false);
export const query = signal(saved?.query ?? ALL_TARGETS);
export const aspect = signal(saved?.aspect ?? "reasons");
export const raw = signal(saved?.raw ?? false);
/** The rules that bear on the atom whose page is shown, and the one of them that the cursor is in. */
export const rulesOfAtom = signal<number[]>([]);
export const pointedRule = signal<number | undefined>(undefined);
export const route = computed(() => trail.value.routes[trail.value.at] ?? HOME);

export function go(next: Route): void {
  const { routes, at } = trail.value;
  const { tab, atom, rule, byCursor } = route.value;
  if (next.tab === tab && next.atom === atom && next.rule === rule) {
    return;
  }
  // A wandering cursor leaves one step in the history, not one for each line.
  const kept = routes.slice(0, byCursor && next.byCursor ? at : at + 1).slice(-LONGEST_TRAIL);
  trail.value = { routes: [...kept, next], at: kept.length };
}

export function open(subject: Subject, byCursor = false): void {
  // The editor may hear of the pin too late.
  if (byCursor && pinned.value) {
    return;
  }
  // Whoever edits a rule of the atom that they are reading about wants to see that atom move.
  pointedRule.value =
    byCursor && "rule" in subject && rulesOfAtom.value.includes(subject.rule) ? subject.rule : undefined;
  if (pointedRule.value !== undefined) {
    return;
  }
  go({ tab: "atom" in subject ? "atoms" : "rules", ...subject, byCursor });
}

export function canStep(by: -1 | 1): boolean {
  return trail.value.routes[trail.value.at + by] !== undefined;
}

export function step(by: -1 | 1): void {
  if (canStep(by)) {
    trail.value = { ...trail.value, at: trail.value.at + by };
  }
}

export function startOver(): void {
  trail.value = { routes: [HOME], at: 0 };
  query.value = ALL_TARGETS;
}

export function save({ uri, status }: ShownModel): void {
  const view = { pinned: pinned.value, trail: trail.value, query: query.value, aspect: aspect.value, raw: raw.value };
  setState({ model: uri, live: Boolean(status?.live && status.summary), ...view } satisfies Saved);
}
