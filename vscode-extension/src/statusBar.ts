import { type Disposable, StatusBarAlignment, ThemeColor, window } from "vscode";
import { isPsl } from "./languages";
import type { Models } from "./models";
import type { Panel } from "./panel";
import type { StatusParams } from "./protocol/generated/server";

const LOOKS: Record<StatusParams["state"], { icon: string; label: string; hint: string; command: string }> = {
  idle: { icon: "play", label: "run", hint: "Run inference", command: "psl.run" },
  running: { icon: "loading~spin", label: "running", hint: "Cancel inference", command: "psl.cancel" },
  done: { icon: "check", label: "done", hint: "Show the results", command: "psl.showPanel" },
  stale: { icon: "history", label: "stale", hint: "Run inference again", command: "psl.run" },
  failed: { icon: "error", label: "failed", hint: "Show why", command: "psl.showPanel" },
};

/** Shows the state of the active file's model, or else of the panel's. A click does what that state calls for. */
export function showStatusBar(models: Models, panel: Panel): Disposable[] {
  const item = window.createStatusBarItem("psl.status", StatusBarAlignment.Left);
  item.name = "PSL";

  function refresh(): void {
    const document = window.activeTextEditor?.document;
    const uri = document?.uri.toString() ?? panel.shownModel;
    const status = uri === undefined ? undefined : models.statusOf(uri);
    if (!status && !(document && isPsl(document))) {
      item.hide();
      return;
    }
    const state = status?.state ?? "idle";
    const { icon, label, hint, command } = LOOKS[state];
    const outcome = state === "done" ? status?.summary?.status : undefined;
    const mode = status?.live && status.summary ? ", live" : "";
    item.text = `$(${outcome === "stopped" ? "warning" : icon}) PSL: ${outcome ?? label}${mode}`;
    item.tooltip = [status?.message, hint].filter(Boolean).join("\n");
    item.command = command;
    item.backgroundColor = state === "failed" ? new ThemeColor("statusBarItem.errorBackground") : undefined;
    item.show();
  }

  refresh();
  return [item, models.onDidChange(refresh), window.onDidChangeActiveTextEditor(refresh)];
}
