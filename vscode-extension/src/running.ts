/** Running a model, and choosing its config when the server cannot. */

import { commands, Uri, window, workspace } from "vscode";
import { ResponseError } from "vscode-languageclient/node";
import { inert, isCancellation, messageOf, nameOf } from "./messages";
import type { ModelResult } from "./protocol/generated/server";
import type { Server } from "./server/client";

/** Resolves to the summary of the run, or to nothing if it did not end. */
export async function runInference(server: Server, uri: string): Promise<unknown> {
  try {
    return await server.execute("psl.runInference", uri);
  } catch (error) {
    if (isCancellation(error)) {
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
  const model = await server.request<ModelResult | null>("psl/model", { uri });
  await pickAmong(server, uri, model?.config ? [model.config] : (model?.candidates ?? []));
}

export function showProblems(): Thenable<unknown> {
  return commands.executeCommand("workbench.panel.markers.view.focus");
}

async function pickAmong(server: Server, uri: string, candidates: string[]): Promise<boolean> {
  const items = candidates.map((config) => ({
    label: nameOf(config),
    description: workspace.asRelativePath(Uri.joinPath(Uri.parse(config), "..")),
    config,
  }));
  const picked = await window.showQuickPick([...items, { label: "Another file…", config: undefined }], {
    title: `Which config goes with ${nameOf(uri)}?`,
    placeHolder: "The choice is saved in the project's settings file",
    ignoreFocusOut: true,
  });
  const config = picked && (picked.config ?? (await browseFrom(uri)));
  if (config) {
    await server.execute("psl.chooseConfig", uri, config);
  }
  return config !== undefined;
}

async function browseFrom(uri: string): Promise<string | undefined> {
  const filters = { "PSL configs": ["json", "yaml", "yml", "data"] };
  const files = await window.showOpenDialog({ defaultUri: Uri.joinPath(Uri.parse(uri), ".."), filters });
  return files?.[0]?.toString();
}
