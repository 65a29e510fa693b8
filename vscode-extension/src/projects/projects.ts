/** What the server has said about each project. Findings are also kept on disk, so that a reload needs no run. */

import { createHash } from "node:crypto";
import { EventEmitter, Uri, workspace } from "vscode";
import { isCancellation, messageOf } from "../messages";
import type { Findings, ProjectStatus, Requests } from "../protocol/pipelines";
import type { Reply } from "../protocol/viewer";
import type { Server } from "../server/client";

export class Projects {
  private readonly statuses = new Map<string, ProjectStatus>();
  private readonly changed = new EventEmitter<string>();
  private readonly found = new EventEmitter<{ file: string; findings: Findings }>();
  readonly onDidChangeStatus = this.changed.event;
  readonly onDidFind = this.found.event;

  constructor(
    private readonly server: Server,
    private readonly storage: Uri,
  ) {
    server.onDidChangeProject((status) => this.update(status));
    server.onDidStop(() => this.forgetStatuses());
  }

  /** A cancelled request has neither a result nor a failure. */
  async ask<Name extends keyof Requests>(name: Name, params: Requests[Name][0]): Promise<Reply<Requests[Name][1]>> {
    try {
      return await this.server.request(`psl/pipeline/${name}`, params);
    } catch (error) {
      return isCancellation(error) ? {} : { failure: { kind: "usage", message: messageOf(error), problems: [] } };
    }
  }

  cancel(): Promise<unknown> {
    return this.server.execute("psl.cancelInference");
  }

  statusOf(file: string): ProjectStatus | undefined {
    return this.statuses.get(uriOf(file));
  }

  async keptFindings(file: string): Promise<Findings | undefined> {
    try {
      return JSON.parse(new TextDecoder().decode(await workspace.fs.readFile(this.placeOf(file))));
    } catch {
      return undefined;
    }
  }

  /** A new project must not show what an earlier one in its place has found. */
  async dropFindings(file: string): Promise<void> {
    await workspace.fs.delete(this.placeOf(file)).then(undefined, () => undefined);
  }

  private async update(status: ProjectStatus): Promise<void> {
    const file = status.project;
    const isNew = status.run > 0 && status.run !== this.statusOf(file)?.run;
    this.statuses.set(uriOf(file), status);
    this.changed.fire(file);
    const findings = isNew && (await this.ask("findings", { uri: uriOf(file) })).result;
    if (findings) {
      await workspace.fs.writeFile(this.placeOf(file), Buffer.from(JSON.stringify(findings))).then(undefined, () => {});
      this.found.fire({ file, findings });
    }
  }

  private forgetStatuses(): void {
    const files = [...this.statuses.values()].map(({ project }) => project);
    this.statuses.clear();
    for (const file of files) {
      this.changed.fire(file);
    }
  }

  private placeOf(file: string): Uri {
    return Uri.joinPath(this.storage, `${createHash("sha256").update(uriOf(file)).digest("hex")}.json`);
  }
}

export function uriOf(file: string): string {
  return Uri.file(file).toString();
}
