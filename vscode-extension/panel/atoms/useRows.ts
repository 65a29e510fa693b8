import { useEffect, useRef, useState } from "preact/hooks";
import type { Atom, AtomQuery, Failure } from "../../src/protocol/viewer";
import { ask, revision } from "../state/session";

const BLOCK = 200;
const MARGIN = 40;

interface Rows {
  /** The query and revision that the rows belong to. */
  query: AtomQuery;
  revision: number;
  offset: number;
  items: Atom[];
  total: number;
  failure?: Failure;
}

/** The rows around those in sight. One request is under way at a time, so fast scrolling or typing piles none up. */
export function useRows(query: AtomQuery, first: number, last: number): Rows | undefined {
  const [rows, setRows] = useState<Rows>();
  const isAsking = useRef(false);
  useEffect(() => {
    const isFresh = rows?.query === query && rows.revision === revision.value;
    if (isAsking.current || (isFresh && covers(rows, first, last))) {
      return;
    }
    const centre = rows?.query === query ? (first + last) >> 1 : 0;
    const limit = BLOCK + Math.max(0, last - first);
    const asked = { query, revision: revision.value, offset: Math.max(0, centre - (limit >> 1)) };
    isAsking.current = true;
    ask("atoms", { ...query, offset: asked.offset, limit }).then(({ result, failure }) => {
      isAsking.current = false;
      setRows({ ...asked, items: result?.items ?? [], total: result?.total ?? 0, failure });
    });
  }, [rows, query, first, last, revision.value]);
  return rows;
}

function covers({ offset, items, total }: Rows, first: number, last: number): boolean {
  const from = Math.max(0, first - MARGIN);
  const to = Math.min(total, last + MARGIN);
  return from >= to || (offset <= from && to <= offset + items.length);
}
