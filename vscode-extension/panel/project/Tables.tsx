/** A table for each list of claims in a report. Its rows open explanations and take decisions. */

import { BELIEF_COLUMN, BeliefFilter, ClaimHeader, explain, isShown } from "./claims";
import { type Claim, kept, type View } from "./state";
import { Browser, matches, Search } from "./Table";

type Row = Claim & Record<string, unknown>;

/** `columns` are fields, and `statement` is what a row believes. If a low belief is a finding too, `showsAll`. */
export interface Layout {
  columns: string[];
  statement(row: Row): string;
  beliefTitle?: string;
  showsAll?: boolean;
}

const OF_EVERY_CLAIM = ["belief", "phase", "atom"];
const search = kept("table.search", "");
const choice = kept("table.choice", "");

/** A list without a layout gets a column for each of its first fields. */
export function tableViews(report: object | null, layouts: Record<string, Layout> = {}): View[] {
  const holdsClaims = (rows: unknown) =>
    Array.isArray(rows) && OF_EVERY_CLAIM.every((field) => rows[0]?.[field] !== undefined);
  return Object.entries(report ?? {})
    .filter(([name, rows]) => Object.hasOwn(layouts, name) || holdsClaims(rows))
    .map(([name, rows]) => {
      const layout = layouts[name] ?? { columns: fieldsOf(rows[0]).slice(0, 4), statement: ({ atom }) => atom };
      return { title: titleOf(name), content: () => <Claims title={titleOf(name)} rows={rows} layout={layout} /> };
    });
}

function Claims({ title, rows, layout }: { title: string; rows: Row[]; layout: Layout }) {
  const { columns, statement, beliefTitle = BELIEF_COLUMN.title, showsAll } = layout;
  const passes = (row: Row) =>
    (showsAll || isShown(row)) && (!search.value || matches(search.value, ...columns.map((one) => textOf(row[one]))));
  const column = (field: string) => ({
    title: titleOf(field),
    width: Array.isArray(rows[0]?.[field]) ? "minmax(0, 3fr)" : "minmax(40px, 1fr)",
    cell: (row: Row) => textOf(row[field]),
  });
  const filters = (
    <>
      <Search label="Find" text={search} />
      {!showsAll && <BeliefFilter />}
    </>
  );
  return (
    <Browser
      label={title}
      items={rows.filter(passes)}
      columns={[...columns.map(column), { ...BELIEF_COLUMN, title: beliefTitle }]}
      choice={choice}
      keyOf={(row) => row.atom || JSON.stringify(row)}
      onOpen={explain}
      filters={filters}
      page={(row) => (
        <>
          <ClaimHeader claim={row}>{statement(row)}</ClaimHeader>
          <dl class="fields">
            {fieldsOf(row).flatMap((field) => [
              <dt key={field}>{titleOf(field)}</dt>,
              <dd key={`${field}.`}>{textOf(row[field])}</dd>,
            ])}
          </dl>
        </>
      )}
    />
  );
}

function fieldsOf(row: Row): string[] {
  return Object.keys(row).filter((field) => !OF_EVERY_CLAIM.includes(field) && textOf(row[field]) !== "");
}

function titleOf(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

function textOf(value: unknown): string {
  if (Array.isArray(value)) {
    return value.map(textOf).filter(Boolean).join(", ");
  }
  if (typeof value === "number") {
    return Number.isInteger(value) ? String(value) : value.toFixed(2);
  }
  return typeof value === "string" || typeof value === "boolean" ? String(value) : "";
}
