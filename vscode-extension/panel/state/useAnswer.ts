import { useEffect, useState } from "preact/hooks";
import type { Params, Reply, RequestName, Result } from "../../src/protocol/viewer";
import { ask, revision } from "./session";

/** Asks again when the question or the results change. The last answer stays until then, so that nothing flickers. */
export function useAnswer<Name extends RequestName>(name: Name, params: Params<Name>): Reply<Result<Name>> {
  const [reply, setReply] = useState<Reply<Result<Name>>>({});
  const question = JSON.stringify(params);
  useEffect(() => {
    let isWanted = true;
    ask(name, params).then((answer) => isWanted && setReply(answer));
    return () => {
      isWanted = false;
    };
  }, [name, question, revision.value]);
  return reply;
}
