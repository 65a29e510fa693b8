/** The panel's only way out. */

import type { Call, Editor, Message } from "../../src/protocol/bridge";

declare function acquireVsCodeApi(): {
  postMessage(call: Call): void;
  getState(): unknown;
  setState(state: unknown): void;
};

const vscode = acquireVsCodeApi();
const pending = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
let lastId = 0;

export const { getState, setState } = vscode;

export function editor<Method extends keyof Editor>(
  method: Method,
  ...args: Parameters<Editor[Method]>
): Promise<Awaited<ReturnType<Editor[Method]>>> {
  const id = ++lastId;
  vscode.postMessage({ id, method, args });
  return new Promise((resolve, reject) => pending.set(id, { resolve, reject }));
}

export function listen(receive: (message: Exclude<Message, { type: "answer" }>) => void): void {
  window.addEventListener("message", ({ data }: MessageEvent<Message>) => {
    if (data.type !== "answer") {
      receive(data);
      return;
    }
    const caller = pending.get(data.id);
    pending.delete(data.id);
    if (data.error === undefined) {
      caller?.resolve(data.result as never);
    } else {
      caller?.reject(new Error(data.error));
    }
  });
  editor("greet");
}
