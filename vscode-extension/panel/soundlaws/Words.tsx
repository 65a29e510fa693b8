/** Concepts, their forms and their cognate sets, each following the choice in the one before. */

import { Button, Empty } from "../parts/controls";
import { PlaceLink } from "../parts/text";
import { editor, running } from "../project/state";
import { type Column, matches, Search, Table } from "../project/Table";
import { AlignmentCard } from "./Alignments";
import {
  type Alignment,
  chosenConcept,
  chosenForm,
  index,
  languageName,
  type Named,
  report,
  wordSearch as search,
  type Word,
} from "./report";

const CONCEPTS: Column<Named>[] = [{ title: "Concept", width: "minmax(0, 1fr)", cell: ({ name }) => name }];

export function Words() {
  const formsOf = ({ id }: Named) => index.value.formsOf.get(id) ?? [];
  const texts = (one: Named) => formsOf(one).flatMap(({ sounds, spelling }) => [sounds.join(""), spelling]);
  const passes = (one: Named) =>
    formsOf(one).length > 0 && (!search.value || matches(search.value, one.name, ...texts(one)));
  const concepts = report.value.concepts.filter(passes);
  const concept = concepts.find(({ id }) => id === chosenConcept.value) ?? concepts[0];
  const forms = concept ? formsOf(concept) : [];
  const form = forms.find(({ id }) => id === chosenForm.value) ?? forms[0];
  const sets = [...new Set(forms.flatMap(setsOf))];
  const membership = (word: Word) =>
    word.loan
      ? "loan"
      : setsOf(word)
          .map((set) => sets.indexOf(set) + 1)
          .join(", ");
  const columns: Column<Word>[] = [
    { title: "Language", width: "minmax(0, 1fr)", cell: ({ language }) => languageName(language) },
    { title: "Form", width: "minmax(0, 1fr)", cell: ({ sounds }) => <b>{sounds.join("")}</b> },
    { title: "Set", width: "32px", cell: membership },
  ];
  return (
    <div class="browser">
      <div class="listing">
        <div class="controls">
          <Search label="Find a concept or a form" text={search} />
        </div>
        <div class="linked">
          <Table
            label="Concepts"
            items={concepts}
            columns={CONCEPTS}
            chosen={concept}
            onChoose={({ id }) => (chosenConcept.value = id)}
          />
          <Table
            label="Forms"
            items={forms}
            columns={columns}
            chosen={form}
            onChoose={({ id }) => (chosenForm.value = id)}
          />
        </div>
      </div>
      {concept && form ? (
        <WordPage word={form} concept={concept} others={forms} sets={sets} />
      ) : (
        <Empty icon="filter" title="Nothing to show" />
      )}
    </div>
  );
}

function WordPage({ word, concept, others, sets }: { word: Word; concept: Named; others: Word[]; sets: Alignment[] }) {
  const text = word.sounds.join("");
  const own = setsOf(word);
  const strays = others.filter(
    (other) => other.language !== word.language && !other.loan && setsOf(other).length === 0,
  );
  const judgement = (label: string, other: string | undefined, value: number) =>
    other !== undefined &&
    !word.loan && (
      <Button
        look="quiet"
        icon={value ? "link" : "close"}
        disabled={running.value}
        onClick={() => editor("decide", { kind: "add", atom: "Pcog", arguments: [word.id, other], value })}
      >
        {label}
      </Button>
    );
  const card = (set: Alignment) => {
    const other = set.rows.find(({ form }) => form !== word.id)?.form;
    return (
      <AlignmentCard key={set.id} alignment={set} isFocal={({ id }) => id === word.id}>
        <span class="muted">set {sets.indexOf(set) + 1}</span>
        {own.includes(set) ? judgement(`Take ${text} out`, other, 0) : judgement(`Move ${text} here`, other, 1)}
      </AlignmentCard>
    );
  };
  return (
    <article class="page" aria-label="Details">
      <header>
        <p class="notes">
          {languageName(word.language)}
          {word.spelling && word.spelling !== text && <i>{word.spelling}</i>}
          <PlaceLink place={word.path === null ? null : { path: word.path, line: (word.line ?? 0) + 1, column: 1 }} />
        </p>
        <h1>
          {text} ‘{concept.name}’
        </h1>
      </header>
      {own.length > 0 ? (
        <div class="cards">{own.map(card)}</div>
      ) : (
        <p class="muted">
          {word.loan ? "A loan, so it is no evidence for sound laws." : "It is in no aligned cognate set."}
        </p>
      )}
      {sets.length > own.length && (
        <section>
          <h2>Other cognate sets</h2>
          <div class="cards">{sets.filter((set) => !own.includes(set)).map(card)}</div>
        </section>
      )}
      {strays.length > 0 && (
        <section>
          <h2>Words in no set</h2>
          {strays.map((other) => (
            <div key={other.id} class="entry">
              <span class="grows">
                <span class="muted">{languageName(other.language)}</span> {other.sounds.join("")}
              </span>
              {judgement(`Cognate with ${text}`, other.id, 1)}
            </div>
          ))}
        </section>
      )}
    </article>
  );
}

function setsOf({ id }: Word): Alignment[] {
  return index.value.alignmentsOf.get(id) ?? [];
}
