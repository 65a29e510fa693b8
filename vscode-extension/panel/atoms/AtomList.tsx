import "./atoms.css";
import { useState } from "preact/hooks";
import type { Atom, AtomQuery } from "../../src/protocol/viewer";
import { Button, Empty, Icon, Select } from "../parts/controls";
import { belief, counted, percent } from "../parts/format";
import { AtomName, Marks } from "../parts/text";
import { VirtualList } from "../parts/VirtualList";
import { overview } from "../state/session";
import { ALL_TARGETS, open, query, route } from "../state/view";
import { useRows } from "./useRows";

export function AtomList() {
  const [[first, last], setSight] = useState([0, 0]);
  const rows = useRows(query.value, first, last);
  const atomAt = (index: number) => rows?.items[index - rows.offset];
  const hasTruth = overview.value?.predicates.some(({ hasTruth }) => hasTruth) ?? false;

  function choose(index: number) {
    const atom = atomAt(index)?.atom;
    if (atom) {
      open({ atom });
    }
  }

  return (
    <section class="atom-list" aria-label="Atoms">
      <Filters />
      <div class="atom-row heading">
        <SortButton sort="name" text={rows ? counted(rows.total, "atom") : "Atoms"} />
        {hasTruth && <SortButton sort="error" text="Error" />}
        <SortButton sort="belief" text="Belief" />
      </div>
      {rows?.total === 0 ? (
        <Empty icon="search" title={rows.failure?.message ?? "No atom matches"}>
          <Button onClick={() => (query.value = { ...ALL_TARGETS, kind: "all" })}>Show all atoms</Button>
        </Empty>
      ) : (
        <VirtualList
          key={JSON.stringify(rows?.query)}
          label="Atoms"
          count={rows?.total ?? 0}
          row={(index) => <Row atom={atomAt(index)} hasTruth={hasTruth} />}
          isChosen={(index) => route.value.atom !== undefined && atomAt(index)?.atom === route.value.atom}
          onChoose={choose}
          onShow={(from, to) => setSight([from, to])}
        />
      )}
    </section>
  );
}

function refine(changes: Partial<AtomQuery>): void {
  query.value = { ...query.value, ...changes };
}

function Filters() {
  const { search, predicate, arguments: filters, kind } = query.value;
  const predicates = overview.value?.predicates ?? [];
  const chosen = predicates.find(({ name }) => name.toUpperCase() === predicate.toUpperCase());
  const parameters = chosen?.parameters ?? [];

  function choosePredicate(name: string) {
    const hasNoTargets = predicates.some((other) => other.name === name && other.targets === 0);
    refine({ predicate: name, arguments: [], kind: hasNoTargets ? "all" : kind });
  }

  function filterArgument(position: number, text: string) {
    refine({ arguments: parameters.map((_, at) => (at === position ? text : (filters[at] ?? ""))) });
  }

  return (
    <search class="filters">
      <input
        id="search"
        type="search"
        aria-label="Search atoms"
        placeholder="Search"
        value={search}
        onInput={(event) => refine({ search: event.currentTarget.value })}
        onKeyDown={({ key }) => key === "ArrowDown" && document.querySelector<HTMLElement>(".virtual-list")?.focus()}
      />
      <Select
        label="Predicate"
        value={chosen?.name ?? ""}
        options={[
          ["", "All predicates"],
          ...predicates.map(({ name, hidden }): [string, string] => [name, hidden ? `${name} (hidden)` : name]),
        ]}
        onChange={choosePredicate}
      />
      <Select
        label="Kind of atom"
        value={kind}
        options={[
          ["targets", "Targets"],
          ["observations", "Observed"],
          ["undecided", "Undecided"],
          ["all", "All kinds"],
        ]}
        onChange={(kind) => refine({ kind })}
      />
      {chosen && (
        <div class="arguments">
          {parameters.map((parameter, position) => (
            <input
              key={`${chosen.name} ${position}`}
              aria-label={`Argument ${position + 1}`}
              placeholder={parameter}
              value={filters[position] ?? ""}
              onInput={(event) => filterArgument(position, event.currentTarget.value)}
            />
          ))}
        </div>
      )}
    </search>
  );
}

function SortButton({ sort, text }: { sort: AtomQuery["sort"]; text: string }) {
  const { descending } = query.value;
  const isUsed = query.value.sort === sort;
  return (
    <button
      type="button"
      class={`sort ${sort}`}
      title={sort === "error" ? "Sort by the distance from the truth" : `Sort by ${sort}`}
      aria-pressed={isUsed}
      onClick={() => refine({ sort, descending: isUsed ? !descending : sort !== "name" })}
    >
      {text}
      {isUsed && <Icon name={descending ? "arrow-small-down" : "arrow-small-up"} />}
    </button>
  );
}

function Row({ atom, hasTruth }: { atom: Atom | undefined; hasTruth: boolean }) {
  if (!atom) {
    return <div class="atom-row awaited" />;
  }
  return (
    <div class={`atom-row ${atom.kind}`} title={atom.label || atom.atom} style={{ "--belief": percent(atom.value) }}>
      <span class="name">
        <AtomName atom={atom.atom} />
        <Marks atom={atom} />
      </span>
      {hasTruth && <span class="error">{atom.truth === null ? "" : belief(Math.abs(atom.value - atom.truth))}</span>}
      <span class="belief">
        <span class="gauge" />
        {belief(atom.value)}
      </span>
    </div>
  );
}
