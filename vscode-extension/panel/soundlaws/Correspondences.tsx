/** Correspondences, their reconstructions and their contexts. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Form, Select, Some } from "../parts/controls";
import { BELIEF_COLUMN, BeliefFilter, ClaimEntry, ClaimHeader, explain, isShown } from "../project/claims";
import { decisionOn, editor, kept, running } from "../project/state";
import { Browser, type Column, Filter, matches, Search } from "../project/Table";
import { Sites } from "./Alignments";
import {
  ANYTHING,
  type Context,
  type Correspondence,
  GAP,
  grouped,
  index,
  protoSound,
  protoSoundOptions,
  type Reconstruction,
  report,
  type Supported,
  shown,
} from "./report";

type Kind = "correspondences" | "reconstructions" | "contexts";
type Row = Correspondence | Reconstruction | Context;

const KINDS: [Kind, string][] = [
  ["correspondences", "Correspondences"],
  ["reconstructions", "Reconstructions"],
  ["contexts", "Contexts"],
];
/** With more languages than these, those that agree are shown together. */
const FEW_LANGUAGES = 5;

const kind = kept<Kind>("correspondences.kind", "correspondences");
const search = kept("correspondences.search", "");
const choice = kept("correspondences.choice", "");

export function Correspondences() {
  const { languages } = report.value;
  const isFew = languages.length <= FEW_LANGUAGES;
  const wanted = search.value.normalize().split(/\s+/).filter(Boolean);
  const has = (row: Row, term: string) =>
    correspondenceOf(row)?.sounds.includes(term) ||
    ("left" in row && (term.length > 2 ? matches(term, row.left, row.right) : [row.left, row.right].includes(term)));
  const passes = (row: Row) =>
    isShown(row) && ["", protoOf(row)].includes(protoSound.value) && wanted.every((term) => has(row, term));
  const reflexes = isFew
    ? languages.map(({ name }, place) => ({
        title: name,
        width: "minmax(30px, 1fr)",
        cell: (row: Row) => correspondenceOf(row)?.sounds[place],
      }))
    : [{ title: "Reflexes", width: "minmax(80px, 3fr)", cell: (row: Row) => <Tally row={row} /> }];
  const context = {
    title: "Context",
    width: "minmax(130px, 3fr)",
    cell: (row: Row) => "left" in row && contextText(row),
  };
  const columns: Column<Row>[] = [
    { title: "Proto", width: "36px", cell: (row) => <b>{starred(protoOf(row))}</b> },
    ...(kind.value === "contexts" ? [context] : []),
    ...reflexes,
    { title: "Cases", width: "36px", cell: (row) => supportOf(row).length },
    BELIEF_COLUMN,
  ];
  const filters = (
    <>
      <Select label="Table" options={KINDS} value={kind.value} onChange={(value) => (kind.value = value)} />
      <Search label="Find sounds" text={search} />
      <Filter all="All sounds" options={protoSoundOptions()} choice={protoSound} />
      <BeliefFilter />
    </>
  );
  return (
    <Browser
      label={kind.value}
      items={(report.value[kind.value] as Row[]).filter(passes)}
      columns={columns}
      filters={filters}
      choice={choice}
      keyOf={(row) => idOf(row) + row.atom}
      onOpen={explain}
      page={(row) => <RowPage row={row} />}
    />
  );
}

function Tally({ row }: { row: Row }) {
  return (
    <span class="tally">
      {reflexesOf(row).map(([sound, having]) => (
        <span key={sound}>
          {sound}
          <sub>{having.length}</sub>
        </span>
      ))}
    </span>
  );
}

function RowPage({ row }: { row: Row }) {
  const id = idOf(row);
  const { languages } = report.value;
  const isFew = languages.length <= FEW_LANGUAGES;
  const reflexes = reflexesOf(row);
  const sounds = (isFew ? correspondenceOf(row)?.sounds : reflexes.map(([sound]) => sound))?.join(" : ");
  const reconstructions = index.value.reconstructionsOf
    .get(id)
    ?.filter(({ belief, atom }) => belief > 0 || decisionOn(atom));
  return (
    <>
      <ClaimHeader claim={row} note={isFew && languages.map(({ name }) => name).join(" : ")}>
        {"proto" in row && `${starred(row.proto)} > `}
        {sounds}
        {"left" in row && ` / ${contextText(row)}`}
      </ClaimHeader>
      {!isFew && (
        <dl class="fields">
          {reflexes.flatMap(([sound, having]) => [
            <dt key={sound}>{sound}</dt>,
            <dd key={`${sound} `}>{having.map(({ name }) => name).join(", ")}</dd>,
          ])}
        </dl>
      )}
      {"id" in row && (
        <>
          <Related title="Reconstructions" claims={reconstructions ?? []} text={({ proto }) => starred(proto)}>
            <NewReconstruction correspondence={id} />
          </Related>
          <Related title="Contexts" claims={index.value.contextsOf.get(id)?.filter(isShown) ?? []} text={contextText} />
        </>
      )}
      <Sites title="Examples" sites={supportOf(row)} />
    </>
  );
}

function Related<One extends Supported>(props: {
  title: string;
  claims: One[];
  text(claim: One): string;
  children?: ComponentChildren;
}) {
  const { title, claims, text, children } = props;
  const entry = (claim: One) => (
    <ClaimEntry key={claim.atom} claim={claim}>
      {text(claim)}
    </ClaimEntry>
  );
  if (claims.length === 0 && !children) {
    return null;
  }
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      <Some items={claims} few={4} show={entry} />
      {children}
    </section>
  );
}

function NewReconstruction({ correspondence }: { correspondence: string }) {
  const [text, setText] = useState("");
  function add() {
    const sound = text.trim().replace(/^\*/, "").replace("∅", GAP).normalize();
    editor("decide", { kind: "add", atom: "Prec", arguments: [correspondence, sound], value: 1 });
  }
  return (
    <Form class="controls new-reconstruction" onSubmit={add}>
      <input
        aria-label="Your reconstruction"
        placeholder="Another sound"
        list="sounds"
        required
        pattern="\s*\*?[^\s*]+\s*"
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <datalist id="sounds">
        {protoSoundOptions().map(([sound]) => (
          <option key={sound} value={shown(sound)} />
        ))}
      </datalist>
      <button type="submit" class="button" disabled={running.value}>
        Reconstruct
      </button>
    </Form>
  );
}

/** Each sound with the languages that have it, the commonest first. */
function reflexesOf(row: Row) {
  const sounds = correspondenceOf(row)?.sounds ?? [];
  const having = report.value.languages.map(({ name }, place) => ({ name, sound: sounds[place] ?? GAP }));
  return [...grouped(having, ({ sound }) => [sound])].sort(([, a], [, b]) => b.length - a.length);
}

function idOf(row: Row): string {
  return "id" in row ? row.id : row.correspondence;
}

function correspondenceOf(row: Row): Correspondence | undefined {
  return index.value.correspondences.get(idOf(row));
}

/** A reconstruction's own sound, or else the best for the correspondence. */
function protoOf(row: Row): string | undefined {
  return "proto" in row
    ? row.proto
    : index.value.reconstructionsOf.get(idOf(row))?.find(({ belief }) => belief > 0)?.proto;
}

function supportOf(row: Row): Supported["support"] {
  return ("proto" in row ? correspondenceOf(row) : row)?.support ?? [];
}

function starred(sound: string | undefined): string {
  return sound === undefined ? "" : `*${shown(sound)}`;
}

function contextText({ left, right }: Context): string {
  return left === ANYTHING && right === ANYTHING
    ? "anywhere"
    : [left, "_", right].filter((side) => side !== ANYTHING).join(" ");
}
