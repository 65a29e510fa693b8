/** Errors and names, as the user is told of them. */

import { basename } from "node:path";
import { Uri } from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient/node";

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isCancellation(error: unknown): boolean {
  return error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled;
}

/** A notification turns `[text](command:...)` into a link, and a message may quote the user's data. */
export function inert(message: string): string {
  return message.replaceAll("](", "]\u2060(");
}

export function nameOf(uri: string): string {
  return basename(Uri.parse(uri).fsPath);
}
