/** The editor's side of the panel: it shows one model, passes questions to the server, and follows the cursor. */

import {
  type Disposable,
  type TextEditor,
  TextEditorSelectionChangeKind,
  type Uri,
  ViewColumn,
  type WebviewPanel,
  window,
} from "vscode";
import { nameOf } from "./messages";
import { canonical, type Models } from "./models";
import { editorServices } from "./panelServices";
import type { Editor, Message, SavedPanel, Subject } from "./protocol/bridge";
import type { RunOptions } from "./protocol/generated/server";
import type { Reply, Result } from "./protocol/viewer";
import type { Server } from "./server/client";
import { load } from "./webview";

const VIEW_TYPE = "psl.panel";
const CURSOR_REST_MS = 150;

export class Panel {
  private view: WebviewPanel | undefined;
  private model = "";
  /** The file that the user last asked for. If several models share it, only its next run tells which is meant. */
  private asked: string | undefined;
  private pinned = false;
  /** Messages wait here until the page listens. */
  private waiting: Message[] | undefined;
  private cursorTimer: NodeJS.Timeout | undefined;
  private readonly editor: Editor;

  constructor(
    private readonly assets: Uri,
    private readonly server: Server,
    private readonly models: Models,
  ) {
    this.editor = {
      ...editorServices(server, () => this.model),
      greet: () => this.greet(),
      pin: (pinned) => {
        this.pinned = pinned;
      },
    };
  }

  get shownModel(): string | undefined {
    return this.view && this.model;
  }

  register(): Disposable[] {
    const deserializeWebviewPanel = async (view: WebviewPanel, saved: SavedPanel | undefined) => {
      if (!saved || this.view) {
        view.dispose();
        return;
      }
      this.model = saved.model;
      this.pinned = saved.pinned;
      this.attach(view);
      if (saved.live && !this.models.statusOf(saved.model)) {
        // If the server refuses, the panel offers a run as it does before the first.
        const options: RunOptions = { unasked: true };
        this.server.execute("psl.runInference", saved.model, options).catch(() => undefined);
      }
    };
    return [
      window.registerWebviewPanelSerializer(VIEW_TYPE, { deserializeWebviewPanel }),
      this.models.onDidChange(() => this.followRun()),
      window.onDidChangeActiveTextEditor((editor) => editor && this.followFile(editor)),
      window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
        // A jump that the panel itself made is no wish to leave its page.
        if (kind === TextEditorSelectionChangeKind.Keyboard || kind === TextEditorSelectionChangeKind.Mouse) {
          clearTimeout(this.cursorTimer);
          this.cursorTimer = setTimeout(() => this.followCursor(textEditor), CURSOR_REST_MS);
        }
      }),
    ];
  }

  /** Shows the model of a file, and leaves the focus where it is. */
  show(uri: string, subject?: Subject): void {
    clearTimeout(this.cursorTimer);
    this.cursorTimer = undefined;
    this.model = this.asked = canonical(uri);
    if (this.view) {
      this.view.reveal(undefined, true);
    } else {
      const beside = { viewColumn: ViewColumn.Beside, preserveFocus: true };
      this.attach(window.createWebviewPanel(VIEW_TYPE, "PSL", beside, { retainContextWhenHidden: true }));
    }
    this.sendModel();
    if (subject) {
      this.post({ type: "open", subject, byCursor: false });
    }
  }

  focus(): void {
    this.view?.reveal();
  }

  private attach(view: WebviewPanel): void {
    this.view = view;
    this.waiting = [];
    load(view, this.assets, "panel", this.editor);
    view.onDidDispose(() => {
      this.view = undefined;
      this.pinned = false;
    });
  }

  private greet(): void {
    const waiting = this.waiting ?? [];
    this.waiting = undefined;
    this.sendModel();
    for (const message of waiting.filter(({ type }) => type !== "model")) {
      this.post(message);
    }
  }

  private sendModel(): void {
    if (this.view) {
      const status = this.models.statusOf(this.model);
      this.model = status?.model ?? this.model;
      this.view.title = `Results: ${nameOf(this.model)}`;
      this.post({ type: "model", model: { uri: this.model, name: nameOf(this.model), status } });
    }
  }

  private post(message: Message): void {
    if (this.waiting) {
      this.waiting.push(message);
    } else {
      this.view?.webview.postMessage(message);
    }
  }

  private followRun(): void {
    const status = this.asked === undefined ? undefined : this.models.statusOf(this.asked);
    if (status?.state === "running") {
      this.model = status.model;
      this.asked = undefined;
    }
    this.sendModel();
  }

  private followFile({ document }: TextEditor): void {
    const status = this.models.statusOf(document.uri.toString());
    if (status?.summary && !this.pinned && !this.holds(document.uri)) {
      this.model = status.model;
      this.asked = undefined;
      this.sendModel();
    }
  }

  private async followCursor({ document, selection }: TextEditor): Promise<void> {
    if (!this.view?.visible || this.pinned || !this.holds(document.uri)) {
      return;
    }
    const timer = this.cursorTimer;
    const { line, character } = selection.active;
    const reply = await this.editor.ask("subject", { uri: document.uri.toString(), line, character });
    const { atom = null, rule = null } = (reply as Reply<Result<"subject">>).result ?? {};
    const subject = atom !== null ? { atom } : rule !== null && { rule };
    if (subject && timer === this.cursorTimer) {
      this.post({ type: "open", subject, byCursor: true });
    }
  }

  private holds(file: Uri): boolean {
    return this.models.statusOf(this.model)?.files.includes(file.toString()) ?? false;
  }
}
