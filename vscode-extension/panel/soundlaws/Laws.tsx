import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { Button, Form, Select, Tabs } from "../parts/controls";
import { counted } from "../parts/format";
import { BELIEF_COLUMN, BeliefFilter, ClaimHeader, explain, isShown } from "../project/claims";
import { decisionOn, editor, kept, running } from "../project/state";
import { Browser, type Column, Filter, matches, Search } from "../project/Table";
import { Sites } from "./Alignments";
import { CHARTS } from "./Inventory";
import { ANYTHING, GAP, type Law, languageName, protoSound, protoSoundOptions, report, shown } from "./report";

type Parts = Pick<Law, "language" | "proto" | "reflex" | "left" | "right">;

const PROTO_LANGUAGE = "ProtoLang";
const COLUMNS: Column<Law>[] = [
  { title: "Language", width: "minmax(76px, 3fr)", cell: ({ language }) => languageName(language) },
  { title: "Law", width: "minmax(120px, 4fr)", cell: ({ text }) => <b>{text}</b> },
  { title: "Example", width: "minmax(0, 5fr)", cell: ({ examples }) => <span class="muted">{examples[0]}</span> },
  { title: "Cases", width: "54px", cell: (law) => <Cases law={law} /> },
  BELIEF_COLUMN,
];

const search = kept("laws.search", "");
const language = kept("laws.language", "");
const withRetentions = kept("laws.retentions", false);
const choice = kept("laws.choice", "");
const isAdding = signal(false);

export function Laws() {
  const passes = (law: Law) =>
    isShown(law) &&
    (withRetentions.value || law.proto !== law.reflex || decisionOn(law.atom)) &&
    ["", law.language].includes(language.value) &&
    ["", law.proto].includes(protoSound.value) &&
    matches(search.value, law.text);
  const filters = (
    <>
      <Search label="Find a law" text={search} />
      <Filter all="All languages" options={languageOptions()} choice={language} />
      <Filter all="All sounds" options={protoSoundOptions()} choice={protoSound} />
      <BeliefFilter />
      <Button
        look="quiet"
        title="Also show where a sound stays as it is"
        pressed={withRetentions.value}
        onClick={() => (withRetentions.value = !withRetentions.value)}
      >
        Unchanged
      </Button>
      <Button look="quiet" icon="add" pressed={isAdding.value} onClick={() => (isAdding.value = !isAdding.value)}>
        Add a law
      </Button>
      {isAdding.value && <NewLaw like={report.value.laws.find((law) => keyOf(law) === choice.value)} />}
    </>
  );
  return (
    <Browser
      label="Laws"
      items={report.value.laws.filter(passes)}
      columns={COLUMNS}
      filters={filters}
      choice={choice}
      keyOf={keyOf}
      onOpen={explain}
      page={(law) => <LawPage law={law} />}
    />
  );
}

function Cases({ law: { support, counterexamples } }: { law: Law }) {
  return (
    <span title={`${counted(support.length, "regular example")}, ${counted(counterexamples.length, "exception")}`}>
      {support.length} {counterexamples.length > 0 && <span class="exceptions">−{counterexamples.length}</span>}
    </span>
  );
}

function LawPage({ law }: { law: Law }) {
  const [kind, setKind] = useState("examples");
  const hasExceptions = law.counterexamples.length > 0;
  const kinds: [string, string][] = [
    ["examples", counted(law.support.length, "regular example")],
    ["exceptions", counted(law.counterexamples.length, "exception")],
  ];
  return (
    <>
      <ClaimHeader claim={law} note={languageName(law.language)}>
        {law.text}
      </ClaimHeader>
      {hasExceptions && (
        <div class="evidence">
          <Tabs label="Evidence" options={kinds} value={kind} onChange={setKind} />
        </div>
      )}
      {hasExceptions && kind === "exceptions" ? (
        <Sites key="exceptions" title="Exceptions" sites={law.counterexamples} language={law.language} />
      ) : (
        <Sites title="Regular examples" sites={law.support} language={law.language} />
      )}
    </>
  );
}

/** Every part is picked from a list, so nobody has to type IPA, or can misspell a class. */
function NewLaw({ like }: { like: Law | undefined }) {
  const { languages, forms, inventory, laws } = report.value;
  const first = inventory[0]?.sound ?? GAP;
  const blank = {
    language: language.value || (languages[0]?.id ?? ""),
    proto: first,
    reflex: GAP,
    left: ANYTHING,
    right: ANYTHING,
  };
  const [law, setLaw] = useState<Parts>(like ?? blank);
  const sorted = (texts: string[]) => [...new Set(texts)].sort((a, b) => a.localeCompare(b));
  const reflexes = sorted([
    GAP,
    law.reflex,
    ...forms.flatMap((form) => (form.language === law.language ? form.sounds : [])),
  ]);
  const classes = sorted(CHARTS.flatMap(({ rows, columns, pair }) => [...rows, ...columns, ...pair]));
  const used = sorted([...inventory.map(({ sound }) => sound), ...laws.flatMap(({ left, right }) => [left, right])]);
  const contexts = [...new Set([ANYTHING, "#", "vowel", "consonant", ...classes, ...used])];
  const part = (name: keyof Parts, label: string, options: [string, string][]) => (
    <Select label={label} options={options} value={law[name]} onChange={(value) => setLaw({ ...law, [name]: value })} />
  );
  const plain = (texts: string[]) => texts.map((text): [string, string] => [text, shown(text)]);

  function add() {
    editor("decide", { kind: "add", atom: "Plaw", arguments: [PROTO_LANGUAGE, ...partsOf(law)], value: 1 });
    // No filter may hide the new law.
    search.value = language.value = protoSound.value = "";
    choice.value = keyOf(law);
    isAdding.value = false;
  }

  return (
    <Form class="controls new-law" onSubmit={add}>
      {part("language", "Language", languageOptions())}
      {part("proto", "Proto-sound", protoSoundOptions())}
      <span>&gt;</span>
      {part("reflex", "Reflex", plain(reflexes))}
      <span>/</span>
      {part("left", "Left context", plain(contexts))}
      <span>_</span>
      {part("right", "Right context", plain(contexts))}
      <button type="submit" class="primary" disabled={running.value}>
        Add
      </button>
    </Form>
  );
}

function partsOf(law: Parts): string[] {
  return [law.language, law.proto, law.reflex, law.left, law.right];
}

function keyOf(law: Parts): string {
  return JSON.stringify(partsOf(law));
}

function languageOptions(): [string, string][] {
  return report.value.languages.map(({ id, name }) => [id, name]);
}
