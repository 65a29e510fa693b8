import "./etymology.css";
import { Button } from "../parts/controls";
import { BELIEVED, ClaimEntry } from "../project/claims";
import { decisionOn, kept, type View } from "../project/state";
import { Browser, type Column, matches, Search } from "../project/Table";
import type { Concept, Etymology, Origin, Report } from "./report";
import { Tree } from "./Tree";

const COLUMNS: Column<Concept>[] = [
  { title: "Concept", width: "minmax(0, 1fr)", cell: ({ name }) => name },
  { title: "Loans", width: "40px", cell: (concept) => loansIn(concept).length || "" },
];

const search = kept("etymology.search", "");
const onlyLoans = kept("etymology.loans", false);
const choice = kept("etymology.concept", "");
const chosenWord = kept("etymology.word", "");

export function etymologyViews(report: Report): View[] {
  return [{ title: "Etymologies", content: () => <Etymologies report={report} /> }];
}

function Etymologies({ report }: { report: Report }) {
  const passes = (concept: Concept) =>
    (!onlyLoans.value || loansIn(concept).length > 0 || isDecided(concept)) &&
    matches(search.value, concept.name, ...concept.etymologies.map(({ word }) => word));
  const filters = (
    <>
      <Search label="Find a word" text={search} />
      <Button look="quiet" pressed={onlyLoans.value} onClick={() => (onlyLoans.value = !onlyLoans.value)}>
        With loans
      </Button>
    </>
  );
  return (
    <Browser
      class="slim"
      label="Concepts"
      items={report.concepts.filter(passes)}
      columns={COLUMNS}
      filters={filters}
      choice={choice}
      keyOf={({ id }) => id}
      page={(concept) => <ConceptPage report={report} concept={concept} />}
    />
  );
}

function ConceptPage({ report, concept }: { report: Report; concept: Concept }) {
  const { phase, languages } = report;
  const { etymologies } = concept;
  const nameOf = (id: string | null) => languages.find((language) => language.id === id)?.name;
  const chosen =
    etymologies.find(({ atom }) => atom === chosenWord.value) ??
    loansIn(concept)[0] ??
    etymologies.find(({ form }) => form);
  const describe = ({ kind, source }: Origin) =>
    kind === "unknown"
      ? "Of unknown origin"
      : `${kind === "borrowed" ? "Borrowed" : "Inherited"} from ${nameOf(source) ?? "outside"}`;
  return (
    <>
      <h1>‘{concept.name}’</h1>
      <Tree
        languages={languages}
        etymologies={etymologies}
        chosen={chosen}
        onChoose={({ atom }) => (chosenWord.value = atom)}
      />
      <small>Each colour is a cognate set. A line of that colour is inheritance, and an arrow is a loan.</small>
      {chosen && (
        <section aria-label="Origins" class="origins" onFocusIn={() => (chosenWord.value = chosen.atom)}>
          <h2>
            {nameOf(chosen.language)} <i>{chosen.word}</i>
          </h2>
          <p>{chosen.history}</p>
          {!chosen.form && (
            <ClaimEntry claim={{ belief: chosen.belief, atom: chosen.atom, phase }}>
              The language had this word
            </ClaimEntry>
          )}
          {chosen.origins.map((origin) => (
            <ClaimEntry key={origin.atom} claim={{ ...origin, phase, undecided: chosen.undecided }}>
              {describe(origin)}
            </ClaimEntry>
          ))}
        </section>
      )}
    </>
  );
}

function isDecided({ etymologies }: Concept): boolean {
  return etymologies.some((word) => [word, ...word.origins].some(({ atom }) => decisionOn(atom)));
}

function loansIn({ etymologies }: Concept): Etymology[] {
  return etymologies.filter(({ belief, origins }) => belief >= BELIEVED && origins[0]?.kind === "borrowed");
}
