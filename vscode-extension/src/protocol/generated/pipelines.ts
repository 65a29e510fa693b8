// Generated from psl_lsp.server.pipelines.protocol by tests/vscode/test_protocol.py. Do not edit.

export interface NoParams {
}

export interface CreateParams {
  pipeline: string;
  folder: string;
  options: Record<string, unknown>;
}

export interface ChoicesParams {
  pipeline: string;
  option: string;
  options: Record<string, unknown>;
}

export interface ProjectParams {
  uri: string;
}

export interface RunParams {
  uri: string;
  options?: Record<string, unknown>;
}

export interface PhaseParams {
  uri: string;
  phase: string;
}

export interface DecideParams {
  uri: string;
  kind: "fix" | "prefer" | "reject" | "add" | "release" | "remove";
  atom: string;
  arguments?: string[];
  value?: number | null;
  phase?: string;
}

export interface Option {
  name: string;
  kind: "text" | "path" | "texts";
  description: string;
  required: boolean;
  listed: boolean;
}

export interface Pipeline {
  name: string;
  title: string;
  options: Option[];
}

export interface Phase {
  name: string;
  title: string;
  rules: string;
  config: string;
}

export interface Project {
  file: string;
  pipeline: Pipeline;
  options: Record<string, unknown>;
  phases: Phase[];
}

export interface Choice {
  value: string;
  label: string;
}

export interface Decision {
  phase: string;
  kind: "fix" | "prefer" | "reject" | "add" | "release" | "remove";
  atom: string;
  value: number | null;
}

export interface Findings {
  report: unknown;
  warnings: unknown;
  decisions: Decision[];
}

export interface Status {
  project: string;
  state: "idle" | "running" | "done" | "stale" | "failed";
  message: string;
  phase: number;
  run: number;
}
