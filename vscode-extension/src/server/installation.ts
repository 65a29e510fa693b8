/** Installing the wheel that the extension carries into a Python environment of its own. */

import { spawn } from "node:child_process";
import { mkdir, readdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type ExtensionContext, type LogOutputChannel, ProgressLocation, window } from "vscode";
import { programIn, programsOnPath } from "./programs";

const PYTHONS = ["python3", "python", "python3.13", "python3.12", "python3.11", "py"];
const IS_RECENT = "import sys; sys.exit(sys.version_info < (3, 11))";

/** Named by version, so that an updated extension never talks to the server of an older one. */
export function ownEnvironment(context: ExtensionContext): string {
  return join(context.globalStorageUri.fsPath, "environments", context.extension.packageJSON.version);
}

/** Resolves to false if the user cancels. Whatever goes wrong, no half-made environment stays behind. */
export async function installServer(context: ExtensionContext, log: LogOutputChannel): Promise<boolean> {
  const environment = ownEnvironment(context);
  const home = dirname(environment);
  const options = { location: ProgressLocation.Notification, title: "Installing psl-lsp", cancellable: true };
  return window.withProgress(options, async (progress, cancellation) => {
    const abort = new AbortController();
    cancellation.onCancellationRequested(() => abort.abort());
    const python: Python = (program, ...args) => run(program, ["-I", ...args], home, abort.signal, log);
    try {
      await rm(home, { recursive: true, force: true });
      await mkdir(home, { recursive: true });
      progress.report({ message: "making a Python environment" });
      await python(await recentPython(python), "-m", "venv", environment);
      progress.report({ message: "downloading its libraries" });
      await python(programIn(environment, "python"), "-m", "pip", "install", "--no-input", await wheelOf(context));
      return true;
    } catch (error) {
      await rm(home, { recursive: true, force: true, maxRetries: 3 });
      if (abort.signal.aborted) {
        return false;
      }
      throw error;
    }
  });
}

type Python = (program: string, ...args: string[]) => Promise<void>;

async function recentPython(python: Python): Promise<string> {
  for (const program of PYTHONS.flatMap(programsOnPath)) {
    try {
      await python(program, "-c", IS_RECENT);
      return program;
    } catch {
      // Too old, or a launcher with nothing behind it.
    }
  }
  throw new Error("psl-lsp needs Python 3.11 or newer, and none is on the PATH.");
}

async function wheelOf(context: ExtensionContext): Promise<string> {
  const folder = context.asAbsolutePath("dist");
  const wheel = (await readdir(folder)).find((name) => name.endsWith(".whl"));
  if (!wheel) {
    throw new Error("This build of the extension carries no server. Build it with `make vsix`.");
  }
  return join(folder, wheel);
}

function run(program: string, args: string[], cwd: string, signal: AbortSignal, log: LogOutputChannel): Promise<void> {
  log.info([program, ...args].join(" "));
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, signal, stdio: ["ignore", "pipe", "pipe"] });
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => log.info(text.trimEnd()));
    }
    child.on("error", reject);
    child.on("close", (status) => (status === 0 ? resolve() : reject(new Error("Installing psl-lsp failed."))));
  });
}
