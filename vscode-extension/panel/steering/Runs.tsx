import { useState } from "preact/hooks";
import type { RunPair, SavedRun } from "../../src/protocol/viewer";
import { Button, Form, Icon, IconButton, Select } from "../parts/controls";
import { counted, objective } from "../parts/format";
import { editor } from "../state/editor";
import { change, overview } from "../state/session";
import { useAnswer } from "../state/useAnswer";
import { Compared } from "./Moves";

const SAVED = "saved:";
const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function Runs() {
  const saved = useAnswer("runs", {}).result ?? [];
  const [name, setName] = useState("");

  async function save() {
    if (await change("saveRun", { name })) {
      setName("");
    }
  }

  return (
    <div class="page sheet">
      <Form class="actions" onSubmit={save}>
        <input
          aria-label="Name of the run"
          placeholder="Name this run, to keep it"
          required
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
        <button type="submit" class="primary" disabled={!overview.value?.shown}>
          Save
        </button>
      </Form>
      <section aria-label="Saved runs">
        <header class="section-heading">
          <h2>{counted(saved.length, "saved run")}</h2>
        </header>
        {saved.length === 0 && (
          <p class="muted">A saved run reopens without inference, whatever becomes of its model.</p>
        )}
        {saved.map(Row)}
      </section>
      <Comparer saved={saved} />
    </div>
  );
}

export function titleOfRun(run: string): string {
  if (run.startsWith(SAVED)) {
    return `“${run.slice(SAVED.length)}”`;
  }
  return run === "trial" ? "the what-if" : `the ${run} run`;
}

function Row({ name, savedAt, summary }: SavedRun) {
  const run = SAVED + name;
  const facts = [
    TIME.format(new Date(savedAt)),
    summary.objective === null ? summary.status : `objective ${objective(summary.objective)}`,
    summary.decisions > 0 && counted(summary.decisions, "decision"),
  ];

  async function remove() {
    if (await editor("confirm", `Delete the saved run “${name}”? This cannot be undone.`, "Delete")) {
      await change("deleteRun", { name });
    }
  }

  return (
    <div key={name} class="entry">
      <Icon name="archive" />
      <div>
        {name}
        <small>{facts.filter(Boolean).join(" · ")}</small>
      </div>
      <Button look="quiet" pressed={overview.value?.shown === run} onClick={() => change("show", { run })}>
        Open
      </Button>
      <IconButton icon="trash" label={`Delete ${name}`} onClick={remove} />
    </div>
  );
}

function Comparer({ saved }: { saved: SavedRun[] }) {
  const [chosen, setChosen] = useState<RunPair>({});
  const { shown, hasPrevious, trial } = overview.value ?? {};
  const runs = [
    ...(trial ? ["trial"] : []),
    ...(shown ? ["current"] : []),
    ...saved.map(({ name }) => SAVED + name),
    ...(hasPrevious ? ["previous"] : []),
  ];
  const after = runs.find((run) => run === chosen.after) ?? runs[0];
  const before = runs.find((run) => run === chosen.before) ?? runs[1];
  if (!before || !after) {
    return null;
  }
  const options = runs.map((run): [string, string] => [run, titleOfRun(run)]);
  return (
    <section aria-label="Compare">
      <header class="section-heading">
        <h2>Compare</h2>
      </header>
      <div class="actions pair">
        <Select label="Before" value={before} options={options} onChange={(before) => setChosen({ before, after })} />
        <Icon name="arrow-right" />
        <Select label="After" value={after} options={options} onChange={(after) => setChosen({ before, after })} />
      </div>
      <Compared key={`${before} ${after}`} before={before} after={after} />
    </section>
  );
}
