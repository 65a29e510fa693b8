/** PSL's configs get languages of their own, so that VS Code's JSON checker lets go of them and of no other file. */

import { extname } from "node:path";
import { type Disposable, languages, type TextDocument, workspace } from "vscode";
import type { ModelResult } from "./protocol/generated/server";
import type { Server } from "./server/client";

export const RULE_LANGUAGE = "probabilistic-soft-logic";
export const LANGUAGES = [RULE_LANGUAGE, "psl-json", "psl-yaml"];

const CONFIG_LANGUAGES = new Map([
  [".json", "psl-json"],
  [".yaml", "psl-yaml"],
  [".yml", "psl-yaml"],
  [".data", "psl-yaml"],
]);

// The server decides. These only keep it from being started, or offered, for files that cannot be configs.
const SIGNS_OF_A_CONFIG = [/\bpredicates["']?\s*:/, /(?:\w\/\d+|\barity|\bobservations|\btargets)["']?\s*:/];

export function isPsl(document: TextDocument): boolean {
  return document.uri.scheme === "file" && LANGUAGES.includes(document.languageId);
}

/** Starts the server with the first PSL file, and gives each config its language once it is opened or saved. */
export function watchDocuments(server: Server): Disposable[] {
  // A change of language reopens the document. If the user changes it back, that stands.
  const adopted = new WeakSet<TextDocument>();

  async function consider(document: TextDocument): Promise<void> {
    if (isPsl(document) || (document.isUntitled && document.languageId === RULE_LANGUAGE)) {
      await server.start();
      return;
    }
    const language = CONFIG_LANGUAGES.get(extname(document.fileName).toLowerCase());
    if (!language || adopted.has(document) || !mayBeConfig(document) || !(await server.start())) {
      return;
    }
    if (await server.request<ModelResult | null>("psl/model", { uri: document.uri.toString() })) {
      adopted.add(document);
      await languages.setTextDocumentLanguage(document, language);
    }
  }

  workspace.textDocuments.forEach(consider);
  return [
    workspace.onDidOpenTextDocument(consider),
    workspace.onDidSaveTextDocument(consider),
    server.onDidRestart(() => workspace.textDocuments.forEach(consider)),
  ];
}

function mayBeConfig(document: TextDocument): boolean {
  return document.uri.scheme === "file" && SIGNS_OF_A_CONFIG.every((sign) => sign.test(document.getText()));
}
