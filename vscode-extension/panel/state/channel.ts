/** A page's only way out. */

import type { Answer } from "../../src/protocol/bridge";

declare function acquireVsCodeApi(): {
  postMessage(call: unknown): void;
  getState(): unknown;
  setState(state: unknown): void;
};

export type Caller<Services extends Record<keyof Services, (...args: never[]) => unknown>> = <
  Method extends keyof Services,
>(
  method: Method,
  ...args: Parameters<Services[Method]>
) => Promise<Awaited<ReturnType<Services[Method]>>>;

const vscode = acquireVsCodeApi();
const pending = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
let lastId = 0;

export const { getState, setState } = vscode;

export function call(method: PropertyKey, ...args: unknown[]): Promise<never> {
  const id = ++lastId;
  vscode.postMessage({ id, method, args });
  return new Promise((resolve, reject) => pending.set(id, { resolve, reject }));
}

export function listen<Message>(receive: (message: Message) => void): void {
  window.addEventListener("message", ({ data }) => (data.type === "answer" ? settle(data) : receive(data)));
  call("greet");
}

function settle({ id, result, error }: Answer): void {
  const caller = pending.get(id);
  pending.delete(id);
  if (error === undefined) {
    caller?.resolve(result as never);
  } else {
    caller?.reject(new Error(error));
  }
}
