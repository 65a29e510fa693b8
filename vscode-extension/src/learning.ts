/** Learned weights, as a diff to accept. */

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
import { LSPErrorCodes, ResponseError } from "vscode-languageclient/node";
import type { FileChange, Learned } from "./protocol/server";
import { nameOf } from "./running";
import { inert, messageOf, type Server } from "./server/client";

const SCHEME = "psl-learned";
const LINE_BREAK = /\r\n?|\n/;
const BESIDE_THE_PANEL = { viewColumn: ViewColumn.One, preview: false };

const proposals = new Map<string, string>();
let proposalCount = 0;

export function provideProposals(): Disposable {
  return workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => proposals.get(uri.query),
  });
}

export async function learnWeights(server: Server, uri: string): Promise<void> {
  try {
    const { message, changes } = await server.execute<Learned>("psl.learnWeights", uri);
    if (changes.length) {
      await propose(message, changes);
    } else {
      window.showInformationMessage(inert(`No better weights were found. ${message}`));
    }
  } catch (error) {
    if (!(error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled)) {
      window.showErrorMessage(inert(messageOf(error)));
    }
  }
}

async function propose(message: string, changes: FileChange[]): Promise<void> {
  const keys: string[] = [];
  for (const { uri, after } of changes) {
    const [file, query] = [Uri.parse(uri), String(proposalCount++)];
    keys.push(query);
    proposals.set(query, after);
    const proposal = file.with({ scheme: SCHEME, query });
    await commands.executeCommand("vscode.diff", file, proposal, `${nameOf(uri)}: learned weights`, BESIDE_THE_PANEL);
  }
  const choice = await window.showInformationMessage(inert(message), "Accept", "Discard");
  if (choice === "Accept") {
    await accept(changes);
  }
  // A notification that is merely closed leaves the diff, so that the weights are not lost.
  if (choice) {
    const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
    await window.tabGroups.close(
      tabs.filter(({ input }) => input instanceof TabInputTextDiff && keys.includes(input.modified.query)),
    );
    for (const key of keys) {
      proposals.delete(key);
    }
  }
}

/** One edit that can be undone. The weights stay on their lines, so other lines may have been edited meanwhile. */
async function accept(changes: FileChange[]): Promise<void> {
  const edit = new WorkspaceEdit();
  for (const { uri, before, after } of changes) {
    const document = await workspace.openTextDocument(Uri.parse(uri));
    const [present, wanted] = [document.getText().split(LINE_BREAK), after.split(LINE_BREAK)];
    for (const [number, line] of before.split(LINE_BREAK).entries()) {
      if (line === wanted[number]) {
        continue;
      }
      if (line !== present[number]) {
        throw new Error(`Line ${number + 1} of ${nameOf(uri)} has changed since learning began. No file was changed.`);
      }
      edit.replace(document.uri, new Range(number, 0, number, line.length), wanted[number] ?? line);
    }
    await window.showTextDocument(document, BESIDE_THE_PANEL);
  }
  await workspace.applyEdit(edit);
}
