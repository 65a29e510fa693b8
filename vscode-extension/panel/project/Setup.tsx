/** A form for the options of any pipeline, such as the languages to compare. */

import { useEffect, useState } from "preact/hooks";
import type { Choice, Option, Options } from "../../src/protocol/pipelines";
import type { Reply } from "../../src/protocol/viewer";
import { Button, Form, Icon, IconButton, Message, Select } from "../parts/controls";
import { editor, project, running, tab } from "./state";
import { matches } from "./Table";

const MANY_CHOICES = 12;

interface FieldProps {
  option: Option;
  options: Options;
  onChange(value: Options[string]): void;
}

export function Setup() {
  const [changes, setChanges] = useState<Options>({});
  if (!project.value) {
    return null;
  }
  const { pipeline } = project.value;
  const options = { ...project.value.options, ...changes };

  function run() {
    editor("run", changes);
    tab.value = "";
  }

  return (
    <Form class="page setup" onSubmit={run}>
      <h1>{pipeline.title}</h1>
      {pipeline.options.map((option) => (
        <fieldset key={option.name}>
          <legend>{option.name.replaceAll("_", " ")}</legend>
          <small>
            <Message text={option.description} />
          </small>
          <Field
            option={option}
            options={options}
            onChange={(value) => setChanges({ ...changes, [option.name]: value })}
          />
        </fieldset>
      ))}
      <p class="submit">
        <button type="submit" class="primary" disabled={running.value}>
          <Icon name="run-all" />
          Run {pipeline.title}
        </button>
      </p>
    </Form>
  );
}

function Field(props: FieldProps) {
  const { option, options, onChange } = props;
  if (option.listed) {
    return <ListedField {...props} />;
  }
  const parse = (text: string) => (option.kind === "texts" ? (text.match(/[^,\s]([^,]*[^,\s])?/g) ?? []) : text);
  const browse = async () => onChange((await editor("browse", option.description)) ?? options[option.name] ?? null);
  return (
    <div class="controls">
      <input
        aria-label={option.name}
        required={option.required}
        value={[options[option.name] ?? []].flat().join(", ")}
        onChange={({ currentTarget }) => onChange(parse(currentTarget.value))}
      />
      {option.kind === "path" && <IconButton icon="folder-opened" label={`Choose ${option.name}`} onClick={browse} />}
    </div>
  );
}

function ListedField({ option, options, onChange }: FieldProps) {
  const [{ result: choices, failure }, setReply] = useState<Reply<Choice[]>>({});
  const pipeline = project.value?.pipeline;
  const inputs = pipeline?.options.filter(({ listed }) => !listed).map(({ name }) => options[name]);
  useEffect(() => {
    let isWanted = true;
    editor("choices", pipeline?.name ?? "", option.name, options).then((reply) => isWanted && setReply(reply));
    return () => {
      isWanted = false;
    };
  }, [JSON.stringify(inputs)]);
  if (!choices) {
    return (
      <p class="muted">
        <Message text={failure?.problems[0]?.message ?? failure?.message ?? "Reading…"} />
      </p>
    );
  }
  // A project file may name a choice by its label, or name one that is no longer on offer.
  const chosen = [options[option.name] ?? []].flat().map((text) => {
    return choices.find(({ value, label }) => text === value || text === label)?.value ?? text;
  });
  const others = chosen.filter((text) => !choices.some(({ value }) => value === text));
  const all = [...choices, ...others.map((value) => ({ value, label: value }))];
  if (option.kind === "texts") {
    return <Checklist choices={all} chosen={chosen} onChange={onChange} />;
  }
  const entries = all.map(({ value, label }): [string, string] => [value, label]);
  return (
    <Select label={option.name} options={[["", "(default)"], ...entries]} value={chosen[0] ?? ""} onChange={onChange} />
  );
}

function Checklist(props: { choices: Choice[]; chosen: string[]; onChange(values: string[]): void }) {
  const { choices, chosen, onChange } = props;
  const [search, setSearch] = useState("");
  const toggle = (value: string) =>
    onChange(chosen.includes(value) ? chosen.filter((one) => one !== value) : [...chosen, value]);
  return (
    <>
      {choices.length > MANY_CHOICES && (
        <div class="controls">
          <input
            type="search"
            aria-label="Find"
            placeholder="Find"
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
          <Button look="quiet" disabled={chosen.length === 0} onClick={() => onChange([])}>
            Clear {chosen.length || ""}
          </Button>
        </div>
      )}
      <div class="checklist">
        {choices
          .filter(({ value, label }) => matches(search, value, label))
          .map(({ value, label }) => (
            <label key={value} title={value}>
              <input type="checkbox" checked={chosen.includes(value)} onChange={() => toggle(value)} />
              {label}
            </label>
          ))}
      </div>
    </>
  );
}
