/** Projects, as docs/protocol.md describes them, and what their panel and the editor say to each other. */

import type { Status } from "./server";
import type { Decision, DecisionKind, Place, Problem, Reply } from "./viewer";

export type Options = Record<string, string | string[] | null>;

export interface Option {
  name: string;
  kind: "text" | "path" | "texts";
  description: string;
  required: boolean;
  listed: boolean;
}

export interface Choice {
  value: string;
  label: string;
}

export interface Pipeline {
  name: string;
  title: string;
  options: Option[];
}

export interface Project {
  file: string;
  pipeline: Pipeline;
  options: Options;
  phases: { name: string; title: string; rules: string; config: string }[];
}

export interface ProjectStatus {
  project: string;
  state: Status["state"];
  message: string;
  phase: number;
  run: number;
}

export interface Findings {
  report: unknown;
  warnings: Problem[];
  decisions: (Decision & { phase: string })[];
}

/** With `arguments`, `atom` is only the predicate. */
export interface Step {
  kind: DecisionKind;
  atom: string;
  arguments?: string[];
  value?: number;
  phase?: string;
}

export interface Requests {
  list: [object, Pipeline[]];
  choices: [{ pipeline: string; option: string; options: Options }, Choice[]];
  create: [{ pipeline: string; folder: string; options: Options }, Project];
  project: [{ uri: string }, Project | null];
  run: [{ uri: string; options: Options }, null];
  decide: [{ uri: string } & Step, null];
  findings: [{ uri: string }, Findings | null];
  phase: [{ uri: string; phase: string }, string];
}

/** What the panel of a project can ask of the editor. */
export interface ProjectEditor {
  greet(): Promise<void>;
  run(options: Options): Promise<void>;
  decide(step: Step): Promise<void>;
  cancel(): Promise<unknown>;
  explain(phase: string, atom: string): Promise<void>;
  choices(pipeline: string, option: string, options: Options): Promise<Reply<Choice[]>>;
  browse(title: string): Promise<string | undefined>;
  reveal(place: Place): Promise<void>;
}

export type ProjectMessage =
  | { type: "project"; project: Project }
  | { type: "status"; status: ProjectStatus | undefined }
  | { type: "findings"; findings: Findings | undefined }
  | { type: "failure"; failure: Reply<never>["failure"] };
