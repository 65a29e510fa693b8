/** What all our webviews share: a page that can load nothing but its bundle, and the answers to its calls. */

import { randomUUID } from "node:crypto";
import { Uri, type Webview, type WebviewPanel } from "vscode";
import { messageOf } from "./messages";
import type { Answer, Call } from "./protocol/bridge";

export function load<Services>(view: WebviewPanel, assets: Uri, bundle: string, services: Services): void {
  const { webview } = view;
  view.iconPath = Uri.joinPath(assets, "icon.svg");
  webview.options = { enableScripts: true, enableForms: true, localResourceRoots: [assets] };
  webview.html = page(webview, assets, bundle);
  webview.onDidReceiveMessage(async (call) => webview.postMessage(await answer(services, call)));
}

async function answer<Services>(services: Services, { id, method, args }: Call<Services>): Promise<Answer> {
  try {
    return { type: "answer", id, result: await Reflect.apply(services[method] as () => unknown, undefined, args) };
  } catch (error) {
    return { type: "answer", id, error: messageOf(error) };
  }
}

function page(webview: Webview, assets: Uri, bundle: string): string {
  const asset = (name: string) => webview.asWebviewUri(Uri.joinPath(assets, name));
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `style-src ${webview.cspSource}`,
    `font-src ${webview.cspSource}`,
    `script-src 'nonce-${nonce}'`,
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="stylesheet" href="${asset(`${bundle}.css`)}">
<title>PSL results</title>
</head>
<body><script nonce="${nonce}" src="${asset(`${bundle}.js`)}"></script></body>
</html>`;
}
