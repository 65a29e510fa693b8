import { useState } from "preact/hooks";
import type { DecisionKind, Result } from "../../src/protocol/viewer";
import { Button, Empty, Form, Icon, IconButton, PAGE_SIZE, Pages, Select } from "../parts/controls";
import { counted } from "../parts/format";
import { AtomLink, AtomName, DECIDED } from "../parts/text";
import { editor } from "../state/editor";
import { change, overview } from "../state/session";
import { useAnswer } from "../state/useAnswer";

/** `blank` is what an empty value means, for the kinds that take one. */
const KINDS: { kind: DecisionKind; name: string; hint: string; blank?: string }[] = [
  { kind: "fix", name: "Fix", hint: "Holds atoms at a value, or at the beliefs they now have.", blank: "as is" },
  { kind: "prefer", name: "Prefer", hint: "Pulls atoms towards a value, as one more rule would.", blank: "1" },
  { kind: "reject", name: "Reject", hint: "Holds atoms at 0." },
  { kind: "release", name: "Release", hint: "Leaves atoms to the rules again." },
  { kind: "add", name: "Add", hint: "Adds an atom: observed if it has a value, or else a target.", blank: "target" },
];

export function Decisions() {
  const page = useAnswer("decisions", { offset: 0, limit: PAGE_SIZE }).result;
  const { canUndo, canRedo } = overview.value ?? {};
  return (
    <div class="page sheet">
      <DecisionForm />
      <section aria-label="Decisions">
        <header class="section-heading">
          <h2>{counted(page?.total ?? 0, "decision")}</h2>
          <IconButton icon="discard" label="Undo" disabled={!canUndo} onClick={() => change("undo", {})} />
          <IconButton icon="redo" label="Redo" disabled={!canRedo} onClick={() => change("redo", {})} />
          <IconButton
            icon="export"
            label="Export as data files"
            disabled={!page?.total}
            onClick={() => editor("exportDecisions")}
          />
        </header>
        {page?.total === 0 && (
          <Empty icon="lock" title="The rules alone decide">
            <p>What you decide, here or on an atom's page, is kept apart from the model's files.</p>
          </Empty>
        )}
        {page?.items.map(Row)}
        <Pages
          from={PAGE_SIZE}
          to={page?.total ?? 0}
          first={0}
          page={(offset, limit) => <MoreRows key={offset} offset={offset} limit={limit} />}
        />
      </section>
    </div>
  );
}

function DecisionForm() {
  const [kind, setKind] = useState<DecisionKind>("fix");
  const [atom, setAtom] = useState("");
  const [value, setValue] = useState("");
  const { name, hint, blank } = KINDS.find((other) => other.kind === kind) ?? {};
  const patterns = (overview.value?.predicates ?? [])
    .filter(({ targets, hidden }) => !hidden && (targets > 0 || kind === "add"))
    .map(({ name, parameters }) => `${name}(${parameters.map(() => (kind === "add" ? '""' : "*")).join(", ")})`);

  async function submit() {
    if (await change("decide", { kind, atom, value: blank && value ? Number(value) : null })) {
      setAtom("");
    }
  }

  return (
    <Form class="decision-form" onSubmit={submit}>
      <div class="actions">
        <Select
          label="Decision"
          value={kind}
          options={KINDS.map(({ kind, name }) => [kind, name])}
          onChange={setKind}
        />
        <input
          class="pattern"
          aria-label="Atom or pattern"
          list="patterns"
          placeholder={patterns[0]}
          spellcheck={false}
          required
          value={atom}
          onInput={(event) => setAtom(event.currentTarget.value)}
        />
        <datalist id="patterns">
          {patterns.map((pattern) => (
            <option key={pattern} value={pattern} />
          ))}
        </datalist>
        {blank && (
          <input
            type="number"
            aria-label="Value"
            placeholder={blank}
            min={0}
            max={1}
            step="any"
            value={value}
            onInput={(event) => setValue(event.currentTarget.value)}
          />
        )}
        <button type="submit" class="primary">
          {name}
        </button>
      </div>
      <p class="muted">
        {hint} {kind !== "add" && "A * stands for any constant."}
      </p>
    </Form>
  );
}

function MoreRows(paging: { offset: number; limit: number }) {
  return <>{useAnswer("decisions", paging).result?.items.map(Row)}</>;
}

function Row({ kind, atom, value, atoms }: Result<"decisions">["items"][number]) {
  const opposite = kind === "add" ? "remove" : "release";
  const isPattern = /[( ]\*[,)]/.test(atom);
  return (
    <div key={`${kind} ${atom}`} class="entry">
      <Icon name={DECIDED[kind].icon} />
      <div>
        {isPattern ? <AtomName atom={atom} /> : <AtomLink atom={atom} />}
        <small>
          {DECIDED[kind].word}
          {value !== null && kind !== "reject" && ` at ${Number(value.toFixed(4))}`}
          {atoms === 0 ? " · governs no atom now" : isPattern && atoms !== null && ` · ${counted(atoms, "atom")}`}
        </small>
      </div>
      {kind !== "release" && (
        <Button look="quiet" onClick={() => change("decide", { kind: opposite, atom, value: null })}>
          {opposite === "remove" ? "Remove" : "Release"}
        </Button>
      )}
    </div>
  );
}
