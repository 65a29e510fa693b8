import type { Editor } from "../../src/protocol/bridge";
import { type Caller, call } from "./channel";

export const editor: Caller<Editor> = call;
