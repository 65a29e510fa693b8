/** What the panel and the editor say to each other. */

import type { StatusParams } from "./generated/server";
import type { Place, Reply } from "./viewer";

/** What the panel can ask of the editor. Those about a model mean the one that the panel shows. */
export interface Editor {
  /** The panel has loaded, and listens. */
  greet(): void;
  ask(name: string, params: object): Promise<Reply<unknown>>;
  run(): PromiseLike<unknown>;
  cancel(): Promise<unknown>;
  setLive(live: boolean): Promise<void>;
  pin(pinned: boolean): void;
  reveal(place: Place): Promise<void>;
  showProblems(): PromiseLike<unknown>;
  copy(text: string): Promise<void>;
  saveGraph(graphml: string): Promise<void>;
  exportDecisions(): Promise<void>;
  confirm(question: string, action: string): Promise<boolean>;
}

export interface Call<Services> {
  id: number;
  method: keyof Services;
  args: unknown[];
}

export interface Answer {
  type: "answer";
  id: number;
  result?: unknown;
  error?: string;
}

export interface ShownModel {
  uri: string;
  name: string;
  status: StatusParams | undefined;
}

export type Subject = { atom: string } | { rule: number };

export type Message = { type: "model"; model: ShownModel } | { type: "open"; subject: Subject; byCursor: boolean };

/** What VS Code keeps of a panel across a reload. The panel adds the page that it was on. */
export interface SavedPanel {
  model: string;
  pinned: boolean;
  /** It had a result that followed the edits, so it may run again without being asked. */
  live: boolean;
}
