/** One panel for each project. It passes the page's wishes to the server, and the server's news to the page. */

import { commands, type Disposable, Uri, ViewColumn, type WebviewPanel, window, workspace } from "vscode";
import { isPsl } from "../languages";
import { reveal } from "../panelServices";
import type { Options, Project, ProjectEditor, ProjectMessage } from "../protocol/pipelines";
import type { Reply } from "../protocol/viewer";
import { load } from "../webview";
import { type Projects, uriOf } from "./projects";

const VIEW_TYPE = "psl.project";

export class ProjectPanels {
  private readonly views = new Map<string, WebviewPanel>();
  /** A run can fail before its page listens. */
  private readonly failures = new Map<string, Reply<never>["failure"]>();

  constructor(
    private readonly assets: Uri,
    private readonly projects: Projects,
    private readonly onDidChangeActive: () => void,
  ) {}

  /** The project file of the panel that has the focus. */
  get activeFile(): string | undefined {
    return [...this.views].find(([, view]) => view.active)?.[0];
  }

  register(): Disposable[] {
    const deserializeWebviewPanel = async (view: WebviewPanel, saved: { file?: string } | undefined) =>
      saved?.file && !this.views.has(saved.file) ? this.attach(saved.file, view) : view.dispose();
    return [
      window.registerWebviewPanelSerializer(VIEW_TYPE, { deserializeWebviewPanel }),
      this.projects.onDidChangeStatus((file) => this.sendStatus(file)),
      this.projects.onDidFind(({ file, findings }) => {
        this.post(file, { type: "findings", findings });
        return this.sendProject(file);
      }),
      workspace.onDidSaveTextDocument(({ uri }) => {
        // By URI, because server and editor may write a drive's letter in different cases.
        const file = [...this.views.keys()].find((file) => uriOf(file) === uri.toString());
        return file && this.sendProject(file);
      }),
    ];
  }

  /** Rules that are being edited stay in sight. */
  show({ file, pipeline }: Project): void {
    const document = window.activeTextEditor?.document;
    const column = document && isPsl(document) ? ViewColumn.Beside : ViewColumn.Active;
    const view = this.views.get(file);
    if (view) {
      view.reveal();
    } else {
      this.attach(
        file,
        window.createWebviewPanel(VIEW_TYPE, pipeline.title, column, { retainContextWhenHidden: true }),
      );
    }
  }

  async run(file: string, options: Options = {}): Promise<void> {
    await workspace.textDocuments.find(({ uri, isDirty }) => isDirty && uri.toString() === uriOf(file))?.save();
    await this.attempt(file, () => this.projects.ask("run", { uri: uriOf(file), options }));
    // The options are saved also if the run fails.
    await this.sendProject(file);
  }

  private attach(file: string, view: WebviewPanel): void {
    this.views.set(file, view);
    load(view, this.assets, "project", this.services(file));
    view.onDidChangeViewState(this.onDidChangeActive);
    view.onDidDispose(() => {
      this.views.delete(file);
      this.failures.delete(file);
      this.onDidChangeActive();
    });
    this.onDidChangeActive();
  }

  private services(file: string): ProjectEditor {
    const { projects } = this;
    const uri = uriOf(file);
    return {
      reveal,
      cancel: () => projects.cancel(),
      run: (options) => this.run(file, options),
      decide: (step) => this.attempt(file, () => projects.ask("decide", { ...step, uri })),
      choices: (pipeline, option, options) => projects.ask("choices", { pipeline, option, options }),
      browse: (title) => pickFile(title, Uri.joinPath(Uri.file(file), "..")),
      greet: async () => {
        this.sendStatus(file);
        this.post(file, { type: "failure", failure: this.failures.get(file) });
        this.post(file, { type: "findings", findings: await projects.keptFindings(file) });
        await this.sendProject(file);
      },
      explain: (phase, atom) =>
        this.attempt(file, async () => {
          const reply = await projects.ask("phase", { uri, phase });
          if (reply.result) {
            await commands.executeCommand("psl.openAtom", { uri: uriOf(reply.result), atom });
          }
          return reply;
        }),
    };
  }

  private async attempt(file: string, action: () => Promise<Reply<unknown>>): Promise<void> {
    this.fail(file, undefined);
    this.fail(file, (await action()).failure);
  }

  private fail(file: string, failure: Reply<never>["failure"]): void {
    this.failures.set(file, failure);
    this.post(file, { type: "failure", failure });
  }

  private sendStatus(file: string): void {
    this.post(file, { type: "status", status: this.projects.statusOf(file) });
  }

  private async sendProject(file: string): Promise<void> {
    if (this.views.has(file)) {
      const { result, failure } = await this.projects.ask("project", { uri: uriOf(file) });
      if (result) {
        this.post(file, { type: "project", project: result });
      } else if (failure) {
        this.fail(file, failure);
      }
    }
  }

  private post(file: string, message: ProjectMessage): void {
    this.views.get(file)?.webview.postMessage(message);
  }
}

export async function pickFile(title: string, folder?: Uri): Promise<string | undefined> {
  return (await window.showOpenDialog({ title, openLabel: "Choose", defaultUri: folder }))?.[0]?.fsPath;
}
