/** Finding programs without ever taking one from a workspace that the user has not trusted. */

import { accessSync, constants, lstatSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, relative, resolve, sep } from "node:path";
import { workspace } from "vscode";

const WINDOWS = process.platform === "win32";
export const SERVER = "psl-lsp";
const ENVIRONMENT_FOLDERS = [".venv", "venv"];

/** The setting wins, then a trusted workspace's environment, the PATH, and the extension's `own`. */
export function findServer(own: string): string | undefined {
  // In an untrusted workspace, VS Code gives the user's value alone: the manifest restricts this setting.
  const configured = workspace.getConfiguration("psl").get("server.path", "").trim();
  if (configured) {
    return configuredProgram(configured);
  }
  const environments = trustedFolders().flatMap((folder) => ENVIRONMENT_FOLDERS.map((name) => join(folder, name)));
  return [...environments.map((environment) => programIn(environment, SERVER)), ...onPath(SERVER), own].find(mayRun);
}

export function programsOnPath(name: string): string[] {
  return onPath(name).filter(mayRun);
}

export function programIn(environment: string, name: string): string {
  return join(environment, WINDOWS ? "Scripts" : "bin", fileName(name));
}

function configuredProgram(setting: string): string {
  const path = setting.replace(/^~(?=[\\/])/, () => homedir());
  const candidates = isAbsolute(path) ? [path] : [...trustedFolders().map((at) => resolve(at, path)), ...onPath(path)];
  const found = candidates.find(mayRun);
  if (!found) {
    const restriction = workspace.isTrusted ? "" : " outside this untrusted workspace";
    throw new Error(`The setting psl.server.path names ${setting}, which is no program${restriction}.`);
  }
  return found;
}

function onPath(name: string): string[] {
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, fileName(name)));
}

function mayRun(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    // Not stat, which fails on the aliases by which Windows starts a Python from its store.
    return !lstatSync(path).isDirectory() && (workspace.isTrusted || !isInWorkspace(path));
  } catch {
    return false;
  }
}

/** A link counts as inside if either of its ends does. */
function isInWorkspace(path: string): boolean {
  const roots = localFolders().flatMap((folder) => [folder, realpathSync(folder)]);
  return [path, realpathSync(path)].some((end) =>
    roots.map((root) => relative(root, end)).some((way) => !way.startsWith(`..${sep}`) && !isAbsolute(way)),
  );
}

function trustedFolders(): string[] {
  return workspace.isTrusted ? localFolders() : [];
}

function localFolders(): string[] {
  return (workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file").map(({ uri }) => uri.fsPath);
}

function fileName(program: string): string {
  return WINDOWS && !program.endsWith(".exe") ? `${program}.exe` : program;
}
