/** The server's own messages, as docs/protocol.md describes them. */

/** `files` are all that belong to the model, and `run` grows with each new result. */
export interface Status {
  model: string;
  files: string[];
  state: "idle" | "running" | "done" | "stale" | "failed";
  message: string;
  summary: { status: string } | null;
  live: boolean;
  run: number;
}

export interface ModelFiles {
  model: string;
  config: string | null;
  candidates: string[];
}

export interface FileChange {
  uri: string;
  before: string;
  after: string;
}

export interface Learned {
  message: string;
  changes: FileChange[];
}
