/** Installing the wheel that the extension carries into a Python environment of its own. */

import { spawn } from "node:child_process";
import { mkdir, readdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type ExtensionContext, type LogOutputChannel, ProgressLocation, window } from "vscode";
import { messageOf } from "../messages";
import { programIn, programsOnPath } from "./programs";

/** `py` is Windows's launcher, which starts the newest Python 3, on the PATH or not. */
const PYTHONS = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
const CHECK = `import sys, importlib.util
if sys.version_info < (3, 11): sys.exit("It is Python %d.%d." % sys.version_info[:2])
if not importlib.util.find_spec("ensurepip"): sys.exit("It lacks ensurepip, which Debian has in python3-venv.")`;

type Python = (program: string, ...args: string[]) => Promise<void>;

/** Named by version, so that an updated extension never talks to the server of an older one. */
export function ownEnvironment(context: ExtensionContext): string {
  return join(context.globalStorageUri.fsPath, "environments", context.extension.packageJSON.version);
}

/** Resolves to false if the user cancels. Whatever goes wrong, no half-made environment stays behind. */
export async function installServer(context: ExtensionContext, log: LogOutputChannel): Promise<boolean> {
  const environment = ownEnvironment(context);
  const home = dirname(environment);
  // Windows refuses to remove an older version while its server runs, which is no reason to fail.
  const clear = () => rm(home, { recursive: true, force: true, maxRetries: 3 }).catch((error) => log.warn(error));
  const options = { location: ProgressLocation.Notification, title: "Installing psl-lsp", cancellable: true };
  return window.withProgress(options, async (progress, cancellation) => {
    const abort = new AbortController();
    cancellation.onCancellationRequested(() => abort.abort());
    const python: Python = (program, ...args) => run(program, ["-I", ...args], home, abort.signal, log);
    try {
      await clear();
      await mkdir(home, { recursive: true });
      progress.report({ message: "making a Python environment" });
      await python(await suitablePython(python), "-m", "venv", environment);
      progress.report({ message: "downloading its libraries" });
      const pip = ["-m", "pip", "install", "--no-input", "--disable-pip-version-check"];
      await python(programIn(environment, "python"), ...pip, await wheelOf(context));
      return true;
    } catch (error) {
      await clear();
      if (abort.signal.aborted) {
        return false;
      }
      throw new Error(`psl-lsp could not be installed. ${messageOf(error)}`);
    }
  });
}

async function suitablePython(python: Python): Promise<string> {
  const refusals: string[] = [];
  for (const program of PYTHONS.flatMap(programsOnPath)) {
    try {
      await python(program, "-c", CHECK);
      return program;
    } catch (error) {
      refusals.push(`${program} will not do. ${messageOf(error)}`);
    }
  }
  throw new Error(`It needs Python 3.11 or newer on the PATH. ${refusals[0] ?? "No Python is there."}`);
}

async function wheelOf(context: ExtensionContext): Promise<string> {
  const folder = context.asAbsolutePath("dist");
  const wheel = (await readdir(folder)).find((name) => name.endsWith(".whl"));
  if (!wheel) {
    throw new Error("This build of the extension carries no server. Build it with `make vsix`.");
  }
  return join(folder, wheel);
}

/** Fails with the last line of the program's errors, which is where Python and pip give the cause. */
function run(program: string, args: string[], cwd: string, signal: AbortSignal, log: LogOutputChannel): Promise<void> {
  log.info([program, ...args].join(" "));
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, signal, stdio: ["ignore", "pipe", "pipe"], windowsHide: true });
    let errors = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => log.info(text.trimEnd()));
    }
    child.stderr.on("data", (text: string) => {
      errors += text;
    });
    child.on("error", reject);
    child.on("close", (status) => {
      const cause = errors.trim().split("\n").at(-1) || "It ended without saying why.";
      return status === 0 ? resolve() : reject(new Error(cause));
    });
  });
}
