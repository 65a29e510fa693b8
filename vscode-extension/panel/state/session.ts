/** The shown model's results, and the actions that change them. */

import { batch, computed, signal } from "@preact/signals";
import type { ShownModel } from "../../src/protocol/bridge";
import type { Failure, Overview, Params, Reply, RequestName, Result, Trial } from "../../src/protocol/viewer";
import { editor } from "./editor";
import { startOver } from "./view";

const changesUnderWay = signal(0);

export const model = signal<ShownModel | undefined>(undefined);
export const overview = signal<Overview | undefined>(undefined);
/** Grows whenever the answers that the panel holds may be out of date. */
export const revision = signal(0);
/** Why the last action was refused. */
export const refusal = signal<Failure | undefined>(undefined);
/** Whether to show what the last change moved, and whether that change was a decision, which can be undone. */
export const lastChange = signal<"decision" | "other" | undefined>(undefined);
export const busy = computed(() => changesUnderWay.value > 0 || model.value?.status?.state === "running");

export async function ask<Name extends RequestName>(name: Name, params: Params<Name>): Promise<Reply<Result<Name>>> {
  try {
    return (await editor("ask", name, params)) as Reply<Result<Name>>;
  } catch (error) {
    return { failure: failureOf(error) };
  }
}

export function showModel(next: ShownModel): void {
  const before = model.value;
  const isAnother = before !== undefined && before.uri !== next.uri;
  batch(() => {
    model.value = next;
    if (isAnother) {
      startOver();
      overview.value = refusal.value = lastChange.value = undefined;
    }
  });
  // A change of our own refreshes the panel when its answer comes.
  if (!before || isAnother || (before.status?.run !== next.status?.run && changesUnderWay.value === 0)) {
    refusal.value = undefined;
    refresh(before?.status?.run && !isAnother ? "other" : undefined);
  } else if (before.status?.state === "running" && !busy.value) {
    // The run gave no result. If it cost the worker its life, the last good one has gone too.
    refresh(undefined);
  }
}

/** Resolves to whether the server took the change. */
export async function change<Name extends RequestName>(name: Name, params: Params<Name>): Promise<boolean> {
  const run = model.value?.status?.run;
  changesUnderWay.value++;
  const { failure } = await ask(name, params);
  refusal.value = failure;
  const movesBeliefs = !failure && ["undo", "redo", "whatIf"].includes(name);
  const cause = name === "decide" && !failure ? "decision" : movesBeliefs ? "other" : undefined;
  await refresh(cause);
  changesUnderWay.value--;
  // A live run has ended meanwhile.
  if (!cause && run !== model.value?.status?.run) {
    await refresh("other");
  }
  return !failure;
}

/** Changes the what-if that is shown, or starts one. Taking out its last part ends it. */
export function tryOut(edit: (trial: Trial) => void): Promise<boolean> {
  const trial = structuredClone(overview.value?.trial) ?? { values: {}, weights: {}, off: [] };
  edit(trial);
  const isEmpty = Object.values(trial).every((part) => Object.keys(part).length === 0);
  return isEmpty ? showCurrent() : change("whatIf", trial);
}

export function showCurrent(): Promise<boolean> {
  return change("show", { run: "current" });
}

export function failureOf(error: unknown): Failure {
  return { kind: "usage", message: error instanceof Error ? error.message : String(error), problems: [] };
}

async function refresh(cause: typeof lastChange.value): Promise<void> {
  const uri = model.value?.uri;
  const { result, failure } = await ask("overview", {});
  if (uri !== model.value?.uri) {
    return;
  }
  batch(() => {
    overview.value = result ?? NO_RESULT;
    refusal.value ??= failure?.kind === "usage" ? failure : undefined;
    lastChange.value = result?.hasPrevious || result?.trial ? cause : undefined;
    revision.value++;
  });
}

const NO_RESULT: Overview = {
  shown: null,
  summary: null,
  trial: null,
  predicates: [],
  hasPrevious: false,
  canUndo: false,
  canRedo: false,
};
