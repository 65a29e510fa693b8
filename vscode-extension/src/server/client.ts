/** The language server's life: finding it, offering to install it, starting and restarting it. */

import { homedir } from "node:os";
import { commands, EventEmitter, type ExtensionContext, type LogOutputChannel, window, workspace } from "vscode";
import { LanguageClient, type LanguageClientOptions, type Middleware, State } from "vscode-languageclient/node";
import { LANGUAGES, RULE_LANGUAGE } from "../languages";
import type { Models } from "../models";
import type { ProjectStatus } from "../protocol/pipelines";
import { installServer, ownEnvironment } from "./installation";
import { findServer } from "./programs";

/** The only commands that a link in a hover can call. */
const LINKED_COMMANDS = ["psl.openAtom", "psl.openRule"];

export class Server {
  private client: Promise<LanguageClient | undefined> | undefined;
  private installing: Promise<boolean> | undefined;
  private readonly restarted = new EventEmitter<void>();
  readonly onDidRestart = this.restarted.event;
  private readonly projectChanged = new EventEmitter<ProjectStatus>();
  readonly onDidChangeProject = this.projectChanged.event;

  constructor(
    private readonly context: ExtensionContext,
    private readonly log: LogOutputChannel,
    private readonly models: Models,
    private readonly middleware: Middleware,
  ) {}

  /** Tries once, so that opening files does not repeat a failure or a question. */
  start(): Promise<LanguageClient | undefined> {
    this.client ??= this.launch().catch((error) => void this.complain(error));
    return this.client;
  }

  /** For the user's own commands, which deserve another look for the server and another offer to install it. */
  async insist(): Promise<boolean> {
    await this.installing;
    if (this.client && !(await this.client)?.needsStop()) {
      await this.restart();
    }
    return (await this.start()) !== undefined;
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
    this.restarted.fire();
  }

  /** For a change of trust or settings, which may bring another server into view. */
  async restartIfStarted(): Promise<void> {
    if (this.client) {
      await this.restart();
    }
  }

  async stop(): Promise<void> {
    const stopping = this.client;
    this.client = undefined;
    await (await stopping)?.dispose().catch((error) => this.log.warn(String(error)));
  }

  async request<Result>(method: string, params: object): Promise<Result> {
    const client = await this.start();
    if (!client) {
      throw new Error("The PSL server is not running. “PSL: Restart Server” looks for it again.");
    }
    return client.sendRequest(method, params);
  }

  execute<Result>(command: string, ...args: string[]): Promise<Result> {
    return this.request("workspace/executeCommand", { command, arguments: args });
  }

  async sendSettings(): Promise<void> {
    await (await this.client)?.sendNotification("workspace/didChangeConfiguration", { settings: { psl: settings() } });
  }

  private async offerInstallation(): Promise<void> {
    const choice = await window.showWarningMessage(
      "PSL support needs the psl-lsp server. Install it, with libraries from PyPI, in an environment of its own?",
      "Install",
      "Set Path",
    );
    if (choice === "Set Path") {
      await openPathSetting();
    } else if (choice === "Install") {
      this.installing = installServer(this.context, this.log).finally(() => {
        this.installing = undefined;
      });
      if (await this.installing) {
        await this.restart();
      }
    }
  }

  private async launch(): Promise<LanguageClient | undefined> {
    const command = findServer(ownEnvironment(this.context));
    if (!command) {
      // Not awaited: nothing should hang on a question that the user may never answer.
      this.offerInstallation().catch((error) => this.complain(error));
      return undefined;
    }
    this.log.info(`Starting ${command}`);
    // Outside the workspace, so that no module or program in it is picked up by accident.
    const executable = { command, args: ["server"], options: { cwd: homedir() } };
    const client = new LanguageClient("psl", "PSL", executable, this.options());
    client.onNotification("psl/status", (status) => this.models.update(status));
    client.onNotification("psl/pipeline/status", (status) => this.projectChanged.fire(status));
    client.onDidChangeState(({ newState }) => newState === State.Stopped && this.models.clear());
    await client.start();
    return client;
  }

  private options(): LanguageClientOptions {
    return {
      documentSelector: [
        ...LANGUAGES.map((language) => ({ scheme: "file", language })),
        { scheme: "untitled", language: RULE_LANGUAGE },
        { scheme: "file", pattern: "**/psl-lsp.toml" },
      ],
      initializationOptions: settings,
      markdown: { isTrusted: { enabledCommands: LINKED_COMMANDS } },
      middleware: { ...this.middleware, handleWorkDoneProgress },
      outputChannel: this.log,
    };
  }

  private async complain(error: unknown): Promise<void> {
    const choice = await window.showErrorMessage(inert(messageOf(error)), "Show Log", "Set Path");
    if (choice === "Show Log") {
      this.log.show();
    } else if (choice === "Set Path") {
      await openPathSetting();
    }
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A notification turns `[text](command:...)` into a link, and a message may quote the user's data. */
export function inert(message: string): string {
  return message.replaceAll("](", "]\u2060(");
}

/** A title quotes a file's name. It is changed in place, because `next` ignores what it is given. */
const handleWorkDoneProgress: Middleware["handleWorkDoneProgress"] = (token, params, next) => {
  if (params.kind === "begin") {
    params.title = inert(params.title);
  }
  next(token, params);
};

function settings(): object {
  const live = workspace.getConfiguration("psl").get("live");
  return { trusted: workspace.isTrusted, live, commands: LINKED_COMMANDS };
}

function openPathSetting(): Thenable<unknown> {
  return commands.executeCommand("workbench.action.openSettings", "psl.server.path");
}
