/** What the editor does at the panel's request. */

import { ConfigurationTarget, commands, env, Range, Uri, ViewColumn, window, workspace } from "vscode";
import type { Editor } from "./protocol/bridge";
import type { Place, Reply } from "./protocol/viewer";
import { showProblems } from "./running";
import type { Server } from "./server/client";

export function editorServices(server: Server, model: () => string): Omit<Editor, "greet" | "pin"> {
  const ask = <Result>(name: string, params: object) =>
    server.request<Reply<Result>>(`psl/viewer/${name}`, { ...params, model: model() });
  const besideModel = (name: string) => Uri.joinPath(Uri.parse(model()), "..", name);
  return {
    ask,
    reveal,
    setLive,
    showProblems,
    run: () => commands.executeCommand("psl.run", model()),
    cancel: () => server.execute("psl.cancelInference"),
    copy: async (text) => env.clipboard.writeText(text),

    async confirm(question, action) {
      return (await window.showWarningMessage(question, { modal: true }, action)) === action;
    },

    async saveGraph(graphml) {
      const filters = { GraphML: ["graphml"] };
      const file = await window.showSaveDialog({ defaultUri: besideModel("graph.graphml"), filters });
      if (file) {
        await workspace.fs.writeFile(file, Buffer.from(graphml));
      }
    },

    async exportDecisions() {
      const folder = await window.showSaveDialog({
        title: "Name a folder for the decisions",
        saveLabel: "Export",
        defaultUri: besideModel("decisions"),
      });
      if (!folder) {
        return;
      }
      const { result, failure } = await ask<string>("export", { folder: folder.toString() });
      if (!result) {
        throw new Error(failure?.message);
      }
      await window.showTextDocument(Uri.file(result), { viewColumn: ViewColumn.One });
    },
  };
}

export async function reveal({ path, line, column }: Place): Promise<void> {
  const file = Uri.file(path);
  const editors = window.visibleTextEditors;
  const editor = editors.find(({ document }) => document.uri.toString() === file.toString()) ?? editors[0];
  await window.showTextDocument(file, {
    viewColumn: editor?.viewColumn ?? ViewColumn.Beside,
    selection: new Range(line - 1, column - 1, line - 1, column - 1),
  });
}

let modeBeforeOff = "auto";

/** Off and on again leaves the setting as it was. It is written where it now is, so no file appears in the workspace. */
async function setLive(live: boolean): Promise<void> {
  const settings = workspace.getConfiguration("psl");
  const target = settings.inspect("live")?.workspaceValue ? ConfigurationTarget.Workspace : ConfigurationTarget.Global;
  const mode = settings.get<string>("live", "auto");
  if (live) {
    await settings.update("live", mode === "off" ? modeBeforeOff : "on", target);
  } else {
    modeBeforeOff = mode;
    await settings.update("live", "off", target);
  }
}
