/** What the server last said about each model. */

import { EventEmitter, Uri } from "vscode";
import type { StatusParams } from "./protocol/generated/server";
import type { Server } from "./server/client";

export class Models {
  private readonly statuses = new Map<string, StatusParams>();
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(server: Server) {
    server.onDidChangeModel((status) => this.update(status));
    server.onDidStop(() => this.clear());
  }

  /** A rule file can be part of several models. Its own comes first, then the one last heard of. */
  statusOf(uri: string): StatusParams | undefined {
    const file = canonical(uri);
    const own = this.statuses.get(file);
    return own ?? [...this.statuses.values()].findLast(({ files }) => files.includes(file));
  }

  private update(status: StatusParams): void {
    const model = canonical(status.model);
    this.statuses.delete(model);
    this.statuses.set(model, { ...status, model, files: status.files.map(canonical) });
    this.changed.fire();
  }

  private clear(): void {
    this.statuses.clear();
    this.changed.fire();
  }
}

/** Server and editor escape different characters. */
export function canonical(uri: string): string {
  return Uri.parse(uri).toString();
}
