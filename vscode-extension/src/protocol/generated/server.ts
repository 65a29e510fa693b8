// Generated from psl_lsp.server.messages by tests/vscode/test_protocol.py. Do not edit.

export interface Options {
  trusted?: boolean;
  live?: "auto" | "on" | "off";
  commands?: string[];
}

export interface RunOptions {
  decisions?: boolean;
  unasked?: boolean;
}

export interface FileChange {
  uri: string;
  before: string;
  after: string;
}

export interface LearnResult {
  message: string;
  changes: FileChange[];
}

export interface StatusParams {
  model: string;
  files: string[];
  state: "idle" | "running" | "done" | "stale" | "failed";
  message: string;
  summary: Summary | null;
  live: boolean;
  run: number;
}

export interface ModelParams {
  uri: string;
}

export interface ModelResult {
  model: string;
  config: string | null;
  candidates: string[];
}

export interface Summary {
  status: "optimal" | "stopped" | "infeasible";
  objective: number | null;
  lower_bound: number | null;
  max_violation: number | null;
  targets: number;
  ground_rules: number;
  seconds: number;
  decisions: number;
  metrics?: Record<string, Record<string, number>>;
}
