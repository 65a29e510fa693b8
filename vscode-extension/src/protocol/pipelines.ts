/** Projects, as docs/protocol.md describes them, and what their panel and the editor say to each other. */

import type * as Wire from "./generated/pipelines";
import type { Choice, Pipeline } from "./generated/pipelines";
import type { Place, Problem, Reply } from "./viewer";

export type { Choice, Option, Pipeline } from "./generated/pipelines";

export type Options = Record<string, string | string[] | null>;
export type Project = Omit<Wire.Project, "options"> & { options: Options };
export type ProjectStatus = Wire.Status;
export type Findings = Wire.Findings & { warnings: Problem[] };
export type Step = Omit<Wire.DecideParams, "uri">;

export interface Requests {
  list: [Wire.NoParams, Pipeline[]];
  choices: [Wire.ChoicesParams, Choice[]];
  create: [Wire.CreateParams, Project];
  project: [Wire.ProjectParams, Project | null];
  run: [Wire.RunParams, null];
  decide: [Wire.DecideParams, null];
  findings: [Wire.ProjectParams, Findings | null];
  phase: [Wire.PhaseParams, string];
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
