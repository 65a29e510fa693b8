/** Running a model, and choosing its config when the server cannot. */

import { basename } from "node:path";
import { commands, Uri, window, workspace } from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient/node";
import type { ModelFiles } from "./protocol/server";
import { inert, messageOf, type Server } from "./server/client";

/** Resolves to the summary of the run, or to nothing if it did not end. */
export async function runInference(server: Server, uri: string): Promise<unknown> {
  try {
    return await server.execute("psl.runInference", uri);
  } catch (error) {
    if (error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled) {
      return undefined;
    }
    if (error instanceof ResponseError && error.data?.candidates?.length) {
      return (await pickAmong(server, uri, error.data.candidates)) ? runInference(server, uri) : undefined;
    }
    window.showErrorMessage(inert(messageOf(error)), "Show Problems").then((choice) => choice && showProblems());
    return undefined;
  }
}

export async function pickConfig(server: Server, uri: string): Promise<void> {
  const model = await server.request<ModelFiles | null>("psl/model", { uri });
  if (model?.candidates.length) {
    await pickAmong(server, uri, model.candidates);
  } else if (model?.config) {
    window.showInformationMessage(inert(`${nameOf(model.config)} is the only config for these rules.`));
  } else {
    window.showInformationMessage("No config in this folder or above goes with these rules.");
  }
}

export function showProblems(): Thenable<unknown> {
  return commands.executeCommand("workbench.panel.markers.view.focus");
}

export function nameOf(uri: string): string {
  return basename(Uri.parse(uri).fsPath);
}

async function pickAmong(server: Server, uri: string, candidates: string[]): Promise<boolean> {
  const items = candidates.map((config) => ({
    label: nameOf(config),
    description: workspace.asRelativePath(Uri.joinPath(Uri.parse(config), "..")),
    config,
  }));
  const picked = await window.showQuickPick(items, {
    title: `Which config goes with ${nameOf(uri)}?`,
    placeHolder: "The choice is saved in the project's settings file",
  });
  if (picked) {
    await server.execute("psl.chooseConfig", uri, picked.config);
  }
  return picked !== undefined;
}
