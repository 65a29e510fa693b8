import { belief } from "../parts/format";
import { shade } from "../project/claims";
import { kept } from "../project/state";
import { Browser, type Column, matches, Search } from "../project/Table";
import { AlignmentCard } from "./Alignments";
import { type Alignment, GAP, glossOf, report, wordsOf } from "./report";

const COLUMNS: Column<Alignment>[] = [
  { title: "Proto-form", width: "minmax(100px, 3fr)", cell: (alignment) => <ProtoForm alignment={alignment} /> },
  { title: "Meaning", width: "minmax(60px, 2fr)", cell: glossOf },
  {
    title: "Reflexes",
    width: "minmax(0, 4fr)",
    cell: (alignment) => <span class="muted">{reflexesOf(alignment)}</span>,
  },
];

const search = kept("forms.search", "");
const choice = kept("forms.choice", "");

export function ProtoForms() {
  const passes = (one: Alignment) => !search.value || matches(search.value, textOf(one), glossOf(one), reflexesOf(one));
  return (
    <Browser
      label="Proto-forms"
      items={report.value.alignments.filter(passes)}
      columns={COLUMNS}
      filters={<Search label="Find a form or a meaning" text={search} />}
      choice={choice}
      keyOf={({ id }) => id}
      page={(alignment) => (
        <>
          <h1>
            {textOf(alignment)} {glossOf(alignment)}
          </h1>
          <section aria-label="Belief in each sound" class="sound-beliefs">
            {soundsOf(alignment).map(({ sound, value }, place) => (
              <span key={place} class="shaded" style={shade(value)}>
                {sound}
                <small>{belief(value)}</small>
              </span>
            ))}
          </section>
          <div class="cards">
            <AlignmentCard alignment={alignment} />
          </div>
        </>
      )}
    />
  );
}

function ProtoForm({ alignment }: { alignment: Alignment }) {
  return (
    <span class="proto-form">
      *
      {soundsOf(alignment).map(({ sound, value }, place) => (
        <span key={place} style={shade(value)}>
          {sound}
        </span>
      ))}
    </span>
  );
}

function soundsOf({ proto, beliefs }: Alignment) {
  return proto.map((sound, column) => ({ sound, value: beliefs[column] ?? 0 })).filter(({ sound }) => sound !== GAP);
}

function textOf({ proto }: Alignment): string {
  return `*${proto.filter((sound) => sound !== GAP).join("")}`;
}

function reflexesOf(alignment: Alignment): string {
  return [...new Set(wordsOf(alignment).map(({ sounds }) => sounds.join("")))].join(", ");
}
