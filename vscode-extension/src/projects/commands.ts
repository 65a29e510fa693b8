/** The ways to a project: commands, code lenses and the status bar. */

import {
  CodeLens,
  commands,
  type Disposable,
  type ExtensionContext,
  languages,
  Range,
  StatusBarAlignment,
  type TextDocument,
  Uri,
  window,
  workspace,
} from "vscode";
import type { Project, ProjectStatus } from "../protocol/pipelines";
import type { Server } from "../server/client";
import { createProject, resultOf } from "./creating";
import { ProjectPanels } from "./panels";
import { Projects, uriOf } from "./projects";

const PROJECT_FILES = "**/*.pipeline.toml";
const PARTS = [PROJECT_FILES, "**/phases/*.psl"].map((pattern) => ({ scheme: "file", pattern }));
const LOOKS: Record<ProjectStatus["state"], { icon: string; hint: string; command: string }> = {
  idle: { icon: "run-all", hint: "Run all phases", command: "psl.runProject" },
  running: { icon: "loading~spin", hint: "Cancel the run", command: "psl.cancel" },
  done: { icon: "check-all", hint: "Show the results", command: "psl.showProject" },
  stale: { icon: "history", hint: "Run all phases again", command: "psl.runProject" },
  failed: { icon: "error", hint: "Show why", command: "psl.showProject" },
};

export function registerProjects(context: ExtensionContext, server: Server): Disposable[] {
  // Not the workspace's storage, which moves to another folder if the window before a reload is slow to let go of it.
  const projects = new Projects(server, Uri.joinPath(context.globalStorageUri, "findings"));
  const panels = new ProjectPanels(Uri.joinPath(context.extensionUri, "dist", "panel"), projects, followFocus);
  const item = window.createStatusBarItem("psl.project", StatusBarAlignment.Left);
  item.name = "PSL project";
  /** The project that the user has last been at. */
  let current: Project | undefined;

  async function projectOf(uri: string | undefined): Promise<Project | undefined> {
    return (uri && (await projects.ask("project", { uri })).result) || undefined;
  }

  function focusedPart(): string | undefined {
    const document = window.activeTextEditor?.document;
    const file = panels.activeFile;
    return file ? uriOf(file) : document && languages.match(PARTS, document) ? document.uri.toString() : undefined;
  }

  async function followFocus(): Promise<void> {
    current = (await projectOf(focusedPart())) ?? current;
    showStatus();
  }

  function showStatus(): void {
    if (current) {
      const { state = "idle", message = "" } = projects.statusOf(current.file) ?? {};
      const { icon, hint, command } = LOOKS[state];
      const { title } = current.pipeline;
      item.text = `$(${icon}) ${state === "idle" ? `Run ${title}` : `${title}: ${state === "running" ? message : state}`}`;
      item.tooltip = hint;
      item.command = { title: hint, command, arguments: [Uri.file(current.file)] };
      item.show();
    }
  }

  async function provideCodeLenses({ uri }: TextDocument): Promise<CodeLens[]> {
    const project = await projectOf(uri.toString());
    const lens = (title: string, command: string) =>
      new CodeLens(new Range(0, 0, 0, 0), { title, command, arguments: [uri] });
    return project
      ? [lens(`Run ${project.pipeline.title}`, "psl.runProject"), lens("Show results", "psl.showProject")]
      : [];
  }

  function show(project: Project): void {
    current = project;
    panels.show(project);
    showStatus();
  }

  const onProject = (action: (project: Project) => unknown) => async (given?: Uri) => {
    const uri = given?.toString() ?? focusedPart() ?? (await pickProjectFile());
    const project = uri && (await server.insist()) && resultOf(await projects.ask("project", { uri }));
    if (project === null) {
      window.showInformationMessage("This file is not part of a project.");
    } else if (project) {
      show(project);
      await action(project);
    }
  };

  followFocus();
  return [
    item,
    ...panels.register(),
    projects.onDidChangeStatus(showStatus),
    window.onDidChangeActiveTextEditor(followFocus),
    languages.registerCodeLensProvider(PARTS, { provideCodeLenses }),
    commands.registerCommand(
      "psl.runProject",
      onProject(({ file }) => panels.run(file)),
    ),
    commands.registerCommand(
      "psl.showProject",
      onProject(() => undefined),
    ),
    commands.registerCommand("psl.newProject", async (input?: Uri) => {
      const project = (await server.insist()) && (await createProject(projects, input));
      return project && show(project);
    }),
  ];
}

async function pickProjectFile(): Promise<string | undefined> {
  const files = await workspace.findFiles(PROJECT_FILES);
  if (files.length === 0) {
    window
      .showInformationMessage("This workspace has no project yet.", "New Project from Word List")
      .then((choice) => choice && commands.executeCommand("psl.newProject"));
  }
  const items = files.map((uri) => ({ label: workspace.asRelativePath(uri), uri }));
  items.sort((a, b) => a.label.localeCompare(b.label));
  return (items.length > 1 ? await window.showQuickPick(items, { title: "Which project?" }) : items[0])?.uri.toString();
}
