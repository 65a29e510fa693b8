/** The shown project and its findings. */

import { computed, effect, type Signal, signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Findings, Project, ProjectEditor, ProjectMessage, ProjectStatus } from "../../src/protocol/pipelines";
import type { Failure } from "../../src/protocol/viewer";
import { type Caller, call, getState, setState } from "../state/channel";

/** A tab that shows part of a report. */
export interface View {
  title: string;
  content(): ComponentChildren;
}

/** Whatever a report believes. `atom`, in the phase of that name, explains the belief, unless it is empty. */
export interface Claim {
  belief: number;
  phase: string;
  atom: string;
  undecided?: boolean;
}

const saved: Record<string, unknown> = { ...(getState() as object | undefined) };

export const editor: Caller<ProjectEditor> = call;
export const project = signal<Project | undefined>(undefined);
export const status = signal<ProjectStatus | undefined>(undefined);
export const findings = signal<Findings | undefined>(undefined);
export const failure = signal<Failure | undefined>(undefined);
export const running = computed(() => status.value?.state === "running");
/** The title of the chosen tab. Without one, the first is shown. */
export const tab = kept("tab", "");

const file = kept("file", "");
const decisions = computed(() => new Map(findings.value?.decisions.map((one) => [one.atom, one])));

/** A signal whose value survives a reload. */
export function kept<Value>(name: string, initial: Value): Signal<Value> {
  const state = signal(name in saved ? (saved[name] as Value) : initial);
  effect(() => {
    saved[name] = state.value;
    setState(saved);
  });
  return state;
}

export function decisionOn(atom: string): Findings["decisions"][number] | undefined {
  return decisions.value.get(atom);
}

export function receive(message: ProjectMessage): void {
  if (message.type === "project") {
    project.value = message.project;
    file.value = message.project.file;
  } else if (message.type === "status") {
    status.value = message.status;
  } else if (message.type === "findings") {
    findings.value = message.findings ?? findings.value;
  } else {
    failure.value = message.failure;
  }
}
