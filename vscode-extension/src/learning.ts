/** Learned weights, as a diff to accept. */

import { randomUUID } from "node:crypto";
import {
  commands,
  type Disposable,
  Range,
  TabInputTextDiff,
  Uri,
  ViewColumn,
  WorkspaceEdit,
  window,
  workspace,
} from "vscode";
import { inert, isCancellation, messageOf, nameOf } from "./messages";
import type { FileChange, LearnResult } from "./protocol/generated/server";
import type { Server } from "./server/client";

const SCHEME = "psl-learned";
const LINE_BREAK = /\r\n?|\n/;
const BESIDE_THE_PANEL = { viewColumn: ViewColumn.One, preview: false };

/** The changes that each learning has proposed, by the query in the URIs of its diffs. */
const proposals = new Map<string, FileChange[]>();

/** A notification hides itself while the user reads the diff, so the diff has the same two buttons. */
export function registerProposals(): Disposable[] {
  return [
    workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ path, query }) =>
        proposals.get(query)?.find(({ uri }) => Uri.parse(uri).path === path)?.after,
    }),
    commands.registerCommand("psl.acceptWeights", ({ query }: Uri) => accept(query)),
    commands.registerCommand("psl.discardWeights", ({ query }: Uri) => close(query)),
  ];
}

export async function learnWeights(server: Server, uri: string): Promise<void> {
  try {
    const { message, changes } = await server.execute<LearnResult>("psl.learnWeights", uri);
    if (changes.length) {
      await propose(message, changes);
    } else {
      window.showInformationMessage(inert(`No better weights were found. ${message}`));
    }
  } catch (error) {
    if (!isCancellation(error)) {
      window.showErrorMessage(inert(messageOf(error)));
    }
  }
}

async function propose(message: string, changes: FileChange[]): Promise<void> {
  const key = randomUUID();
  proposals.set(key, changes);
  for (const { uri } of changes) {
    const file = Uri.parse(uri);
    const proposal = file.with({ scheme: SCHEME, query: key });
    await commands.executeCommand("vscode.diff", file, proposal, `${nameOf(uri)}: learned weights`, BESIDE_THE_PANEL);
  }
  const choice = await window.showInformationMessage(inert(message), "Accept", "Discard");
  // A notification that is merely closed leaves the diff, so that the weights are not lost.
  if (choice) {
    await (choice === "Accept" ? accept(key) : close(key));
  }
}

async function close(key: string): Promise<void> {
  proposals.delete(key);
  const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
  await window.tabGroups.close(
    tabs.filter(({ input }) => input instanceof TabInputTextDiff && input.modified.query === key),
  );
}

/** One edit that can be undone. The weights stay on their lines, so other lines may have been edited meanwhile. */
async function accept(key: string): Promise<void> {
  const edit = new WorkspaceEdit();
  for (const { uri, before, after } of proposals.get(key) ?? []) {
    const document = await workspace.openTextDocument(Uri.parse(uri));
    const [present, wanted] = [document.getText().split(LINE_BREAK), after.split(LINE_BREAK)];
    for (const [number, line] of before.split(LINE_BREAK).entries()) {
      if (line === wanted[number]) {
        continue;
      }
      if (line !== present[number]) {
        window.showErrorMessage(
          inert(`Line ${number + 1} of ${nameOf(uri)} has changed since learning began. No file was changed.`),
        );
        return;
      }
      edit.replace(document.uri, new Range(number, 0, number, line.length), wanted[number] ?? line);
    }
    await window.showTextDocument(document, BESIDE_THE_PANEL);
  }
  await workspace.applyEdit(edit);
  await close(key);
}
