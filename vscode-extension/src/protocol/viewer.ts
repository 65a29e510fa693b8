/** The panel's requests. psl_lsp/server/viewer/protocol.py and psl_lsp/explain/views.py say what each field means. */

import type { Decision, Failure, Piece, Requests } from "./generated/viewer";

export type * from "./generated/viewer";

export type DecisionKind = Decision["kind"];
export type Text = Piece[];
export type RunPair = Pick<Params<"compare">, "before" | "after">;

export interface Reply<Result> {
  result?: Result;
  failure?: Failure;
}

export type RequestName = keyof Requests;
/** The editor adds the model. */
export type Params<Name extends RequestName> = Omit<Requests[Name][0], "model">;
export type Result<Name extends RequestName> = Requests[Name][1];
