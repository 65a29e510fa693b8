/** "New Project from Word List": a few questions, and no terminal. */

import { dirname } from "node:path";
import { Uri, window, workspace } from "vscode";
import { inert } from "../messages";
import type { Option, Options, Pipeline, Project } from "../protocol/pipelines";
import type { Reply } from "../protocol/viewer";
import { pickFile } from "./panels";
import { type Projects, uriOf } from "./projects";

const INPUT = "wordlist";
const FOREMOST = "soundlaws";

/** Resolves to nothing if the user backs out, or has been told what is wrong. */
export async function createProject(projects: Projects, given: Uri | undefined): Promise<Project | undefined> {
  const listing = projects.ask("list", {});
  const input = given?.fsPath ?? (await pickFile("A spreadsheet, a LingPy table, or the metadata of a CLDF data set"));
  const pipeline = input && (await pickPipeline(listing));
  if (!input || !pipeline) {
    return undefined;
  }
  const options: Options = { [INPUT]: input };
  for (const option of pipeline.options.filter(({ name, required }) => required && name !== INPUT)) {
    const value = await askFor(projects, pipeline, option, options);
    if (!value?.length) {
      return undefined;
    }
    options[option.name] = value;
  }
  const folder = await pickFolder(dirname(input));
  const project = folder && resultOf(await projects.ask("create", { pipeline: pipeline.name, folder, options }));
  if (project) {
    await projects.dropFindings(project.file);
  }
  return project || undefined;
}

/** Shows a failure to the user. */
export function resultOf<Result>({ result, failure }: Reply<Result>): Result | undefined {
  if (failure) {
    const problems = failure.problems.map(({ message }) => message).join(" ");
    window.showErrorMessage(inert(problems || failure.message));
  }
  return result;
}

async function pickPipeline(listing: Promise<Reply<Pipeline[]>>): Promise<Pipeline | undefined> {
  const items = listing.then((reply) =>
    (resultOf(reply) ?? [])
      .filter(({ options }) => options.some(({ name }) => name === INPUT))
      .toSorted((a, b) => Number(b.name === FOREMOST) - Number(a.name === FOREMOST))
      .map((pipeline) => ({ label: pipeline.title, description: pipeline.name, pipeline })),
  );
  return (await window.showQuickPick(items, { title: "Which model?", matchOnDescription: true }))?.pipeline;
}

async function askFor(projects: Projects, pipeline: Pipeline, option: Option, options: Options) {
  const title = option.description;
  if (option.kind === "path") {
    return pickFile(title, Uri.file(dirname(String(options[INPUT]))));
  }
  if (!option.listed) {
    const text = await window.showInputBox({ title, ignoreFocusOut: true });
    return option.kind === "texts" ? text?.split(",").map((part) => part.trim()) : text;
  }
  const choices = resultOf(await projects.ask("choices", { pipeline: pipeline.name, option: option.name, options }));
  if (choices && option.kind === "texts") {
    return (await window.showQuickPick(choices, { title, canPickMany: true }))?.map(({ value }) => value);
  }
  return choices && (await window.showQuickPick(choices, { title }))?.value;
}

async function pickFolder(beside: string): Promise<string | undefined> {
  const roots = (workspace.workspaceFolders ?? []).filter(({ uri }) => uri.fsPath !== beside);
  const items = [
    { label: "Beside the word list", description: beside, folder: uriOf(beside) },
    ...roots.map(({ name, uri }) => ({ label: `In ${name}`, description: uri.fsPath, folder: uri.toString() })),
    { label: "In another folder…", folder: undefined },
  ];
  const picked = await window.showQuickPick(items, { title: "Where should the project's rules and results go?" });
  if (!picked || picked.folder) {
    return picked?.folder;
  }
  const dialog = { canSelectFolders: true, canSelectFiles: false, openLabel: "Choose", defaultUri: Uri.file(beside) };
  return (await window.showOpenDialog(dialog))?.[0]?.toString();
}
