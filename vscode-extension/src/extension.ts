/** A thin client: all that is known of PSL is in the server. */

import { commands, type ExtensionContext, Uri, window, workspace } from "vscode";
import { isPsl, watchDocuments } from "./languages";
import { learnWeights, registerProposals } from "./learning";
import { Models } from "./models";
import { Panel } from "./panel";
import { registerProjects } from "./projects/commands";
import { pickConfig, runInference } from "./running";
import { Server } from "./server/client";
import { showStatusBar } from "./statusBar";

/** The server's commands, which its code lenses call, and ours that add the user interface to them. */
const WRAPPED_COMMANDS = new Map([
  ["psl.runInference", "psl.run"],
  ["psl.chooseConfig", "psl.pickConfig"],
]);

let server: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("PSL", { log: true });
  server = new Server(context, log, {
    executeCommand(command, args, next) {
      const wrapper = args.length < 2 && WRAPPED_COMMANDS.get(command);
      return wrapper ? commands.executeCommand(wrapper, ...args) : next(command, args);
    },
  });
  const models = new Models(server);
  const panel = new Panel(Uri.joinPath(context.extensionUri, "dist", "panel"), server, models);
  context.subscriptions.push(
    log,
    ...registerProposals(),
    ...panel.register(),
    ...showStatusBar(models, panel),
    ...registerProjects(context, server),
    ...watchDocuments(server),
    ...watchSettings(server),
    ...registerCommands(server, models, panel),
    commands.registerCommand("psl.showLog", () => log.show()),
  );
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}

function watchSettings(server: Server) {
  return [
    workspace.onDidGrantWorkspaceTrust(() => server.restartIfStarted()),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("psl.server.path")) {
        await server.restartIfStarted();
      } else if (change.affectsConfiguration("psl.live")) {
        await server.sendSettings();
      }
    }),
  ];
}

function registerCommands(server: Server, models: Models, panel: Panel) {
  /** A menu gives a URI, a code lens its text, and the palette nothing. */
  const onModel = (action: (uri: string) => unknown) => async (given?: Uri | string) => {
    const uri = given?.toString().startsWith("file:") ? given.toString() : (activeFile(models) ?? panel.shownModel);
    if (!uri) {
      window.showInformationMessage("Open a PSL rule file or config first.");
      return undefined;
    }
    return (await server.insist()) ? action(uri) : undefined;
  };
  return Object.entries({
    "psl.run": onModel((uri) => {
      panel.show(uri);
      return runInference(server, uri);
    }),
    "psl.showPanel": onModel((uri) => {
      panel.show(uri);
      panel.focus();
    }),
    "psl.learn": onModel((uri) => learnWeights(server, uri)),
    "psl.pickConfig": onModel((uri) => pickConfig(server, uri)),
    "psl.cancel": () => server.execute("psl.cancelInference"),
    "psl.restart": () => server.stop().then(() => server.insist()),
    "psl.openAtom": ({ uri, atom }: { uri: string; atom: string }) => panel.show(uri, { atom }),
    "psl.openRule": ({ uri, rule }: { uri: string; rule: number }) => panel.show(uri, { rule }),
  }).map(([command, handler]) => commands.registerCommand(command, handler));
}

function activeFile(models: Models): string | undefined {
  const document = window.activeTextEditor?.document;
  if (!document) {
    return undefined;
  }
  const uri = document.uri.toString();
  return isPsl(document) ? uri : models.statusOf(uri)?.model;
}
