/** The language server's life: starting it, restarting it, and asking it questions. */

import { homedir } from "node:os";
import { commands, EventEmitter, type ExtensionContext, type LogOutputChannel, window, workspace } from "vscode";
import {
  CloseAction,
  ErrorAction,
  ErrorCodes,
  LanguageClient,
  type LanguageClientOptions,
  LSPErrorCodes,
  type Middleware,
  ResponseError,
  State,
} from "vscode-languageclient/node";
import { LANGUAGES, RULE_LANGUAGE } from "../languages";
import { inert, messageOf } from "../messages";
import type { Options, StatusParams } from "../protocol/generated/server";
import type { ProjectStatus } from "../protocol/pipelines";
import { installServer, ownEnvironment } from "./installation";
import { findServer, programIn, SERVER } from "./programs";

/** The only commands that a link in a hover can call. */
const LINKED_COMMANDS = ["psl.openAtom", "psl.openRule"];
/** A server that ends twice within this time is left alone until the user asks for it. */
const CRASH_INTERVAL_MS = 60_000;

export class Server {
  /** The latest launch. It is replaced at once when a restart begins, so that no request reaches the old server. */
  private client: Promise<LanguageClient | undefined> | undefined;
  private isMissing = false;
  private installing: Promise<void> | undefined;
  private lastCrash = 0;
  private readonly restarted = new EventEmitter<void>();
  private readonly stopped = new EventEmitter<void>();
  private readonly modelChanged = new EventEmitter<StatusParams>();
  private readonly projectChanged = new EventEmitter<ProjectStatus>();
  readonly onDidRestart = this.restarted.event;
  readonly onDidStop = this.stopped.event;
  readonly onDidChangeModel = this.modelChanged.event;
  readonly onDidChangeProject = this.projectChanged.event;

  constructor(
    private readonly context: ExtensionContext,
    private readonly log: LogOutputChannel,
    private readonly middleware: Middleware,
  ) {}

  /** Tries once, so that opening files does not repeat a failure or a question. */
  start(): Promise<LanguageClient | undefined> {
    if (!this.client) {
      this.client = this.launch();
      // Not awaited: nothing should hang on a question that the user may never answer.
      this.offerInstallation({ modal: false });
    }
    return this.client;
  }

  /** For the user's own commands, which deserve another look for the server, and go on once it is installed. */
  async insist(): Promise<boolean> {
    await this.installing;
    if (!(await this.client)?.isRunning()) {
      await this.restart();
      await this.offerInstallation({ modal: true });
    }
    return (await this.client) !== undefined;
  }

  async restart(): Promise<void> {
    this.client = this.stop().then(() => this.launch());
    await this.client;
    this.restarted.fire();
  }

  /** For a change of trust or settings, which may bring another server into view. */
  async restartIfStarted(): Promise<void> {
    if (this.client) {
      await this.restart();
    }
  }

  async stop(): Promise<void> {
    await (await this.client)?.dispose().catch((error) => this.log.warn(messageOf(error)));
  }

  /** If the server ends first, the request counts as cancelled: the user has ended it, or is told that it has ended. */
  async request<Result>(method: string, params: object): Promise<Result> {
    const client = await this.start();
    if (!client?.isRunning()) {
      throw new Error("The PSL server is not running. “PSL: Restart Server” looks for it again.");
    }
    return client.sendRequest<Result>(method, params).catch((error) => {
      throw error.code === ErrorCodes.PendingResponseRejected
        ? new ResponseError(LSPErrorCodes.RequestCancelled, "The PSL server ended before it could answer.")
        : error;
    });
  }

  execute<Result>(command: string, ...args: unknown[]): Promise<Result> {
    return this.request("workspace/executeCommand", { command, arguments: args });
  }

  async sendSettings(): Promise<void> {
    const client = await this.client;
    if (client?.isRunning()) {
      await client.sendNotification("workspace/didChangeConfiguration", { settings: { psl: settings() } });
    }
  }

  private async launch(): Promise<LanguageClient | undefined> {
    const own = programIn(ownEnvironment(this.context), SERVER);
    let command: string | undefined;
    try {
      command = findServer(own);
      this.isMissing = command === undefined;
      return command ? await this.connectTo(command) : undefined;
    } catch (error) {
      // Our own environment breaks when its Python is removed or upgraded. Installing it anew mends it.
      this.isMissing = command === own;
      if (!this.isMissing) {
        this.complain(error);
      }
      return undefined;
    }
  }

  private async connectTo(command: string): Promise<LanguageClient> {
    this.log.info(`Starting ${command}`);
    // Outside the workspace, so that no module or program in it is picked up by accident.
    const executable = { command, args: ["server"], options: { cwd: homedir() } };
    const options = this.options(() => client.isRunning());
    const client: LanguageClient = new QuietClient("psl", "PSL", executable, options);
    client.onNotification("psl/status", (status) => this.modelChanged.fire(status));
    client.onNotification("psl/pipeline/status", (status) => this.projectChanged.fire(status));
    client.onDidChangeState(({ newState }) => newState === State.Stopped && this.stopped.fire());
    await client.start().catch(() => {
      throw new Error(`The PSL server ${command} does not start. The log has what it said.`);
    });
    return client;
  }

  private options(isRunning: () => boolean): LanguageClientOptions {
    const closed = () => {
      if (isRunning()) {
        // The client must first finish closing.
        setImmediate(() => this.recover());
      }
      return { action: CloseAction.DoNotRestart };
    };
    return {
      documentSelector: [
        ...LANGUAGES.map((language) => ({ scheme: "file", language })),
        { scheme: "untitled", language: RULE_LANGUAGE },
        { scheme: "file", pattern: "**/psl-lsp.toml" },
      ],
      errorHandler: { closed, error: () => ({ action: ErrorAction.Continue }) },
      initializationFailedHandler: () => false,
      initializationOptions: settings,
      markdown: { isTrusted: { enabledCommands: LINKED_COMMANDS } },
      middleware: { ...this.middleware, handleWorkDoneProgress },
      outputChannel: this.log,
    };
  }

  private recover(): void {
    const isRare = Date.now() - this.lastCrash > CRASH_INTERVAL_MS;
    this.lastCrash = Date.now();
    if (isRare) {
      this.restart();
    }
    const outcome = isRare ? "is starting again" : "stays off until your next PSL command";
    window
      .showErrorMessage(`The PSL server has died, and ${outcome}. Decisions and saved runs are kept.`, "Show Log")
      .then((choice) => choice && this.log.show());
  }

  private async offerInstallation(options: { modal: boolean }): Promise<void> {
    await this.client;
    if (!this.isMissing) {
      return;
    }
    const choice = await window.showWarningMessage(
      "PSL support needs the psl-lsp server. Install it, with libraries from PyPI, in an environment of its own?",
      options,
      "Install",
      "Set Path",
    );
    if (choice === "Set Path") {
      await openPathSetting();
    } else if (choice === "Install") {
      this.installing ??= this.install()
        .catch((error) => void this.complain(error))
        .finally(() => {
          this.installing = undefined;
        });
      await this.installing;
    }
  }

  private async install(): Promise<void> {
    // Another window may have installed it since the question was asked.
    if (this.isMissing) {
      await this.restart();
    }
    if (this.isMissing && (await installServer(this.context, this.log))) {
      await this.restart();
      if (this.isMissing) {
        throw new Error("psl-lsp is installed, but does not start. The log has what it said.");
      }
    }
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

/** The library would tell of one failure in several notifications, and in the protocol's terms. They go to the log. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** A title quotes a file's name. It is changed in place, because `next` ignores what it is given. */
const handleWorkDoneProgress: Middleware["handleWorkDoneProgress"] = (token, params, next) => {
  if (params.kind === "begin") {
    params.title = inert(params.title);
  }
  next(token, params);
};

function settings(): Options {
  const live = workspace.getConfiguration("psl").get<Options["live"]>("live");
  return { trusted: workspace.isTrusted, live, commands: LINKED_COMMANDS };
}

function openPathSetting(): Thenable<unknown> {
  return commands.executeCommand("workbench.action.openSettings", "psl.server.path");
}
