import { computed } from "@preact/signals";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { Banner, Problems, Refusal } from "../parts/Banner";
import { Button, Empty, Fold, Icon, IconButton, Message, Tabs } from "../parts/controls";
import { counted } from "../parts/format";
import { DecisionList } from "./DecisionList";
import { Setup } from "./Setup";
import { editor, failure, findings, project, running, status, tab, type View } from "./state";
import { viewsOf } from "./views";

const DECISIONS: View = { title: "Decisions", content: () => <DecisionList /> };
const SETUP: View = { title: "Setup", content: () => <Setup /> };
const PROGRESS: View = { title: "Progress", content: () => <Progress /> };

const pipeline = computed(() => project.value?.pipeline.name);
const views = computed(() => {
  if (!pipeline.value || !findings.value) {
    return [running.value ? PROGRESS : SETUP];
  }
  return [...viewsOf(pipeline.value, findings.value.report), DECISIONS, SETUP];
});

export function ProjectApp() {
  return (
    <div class="app">
      <Guarded />
      <Footer />
    </div>
  );
}

/** A kept report may be from another version of its pipeline. */
function Guarded() {
  const [error, retry] = useErrorBoundary();
  useEffect(() => error && retry(), [findings.value]);
  return error ? (
    <main>
      <Empty icon="warning" title="These results cannot be shown">
        <p>{String(error)}</p>
        <RunAgain />
      </Empty>
    </main>
  ) : (
    <Content />
  );
}

function Content() {
  const shown = views.value.find(({ title }) => title === tab.value) ?? views.value[0] ?? SETUP;
  const titles = views.value.map(({ title }): [string, string] => [title, title]);
  return (
    <>
      <header class={running.value ? "toolbar busy" : "toolbar"}>
        <Tabs label="Views" options={titles} value={shown.title} onChange={(title) => (tab.value = title)} />
        {running.value ? (
          <IconButton icon="debug-stop" label="Cancel the run" onClick={() => editor("cancel")} />
        ) : (
          <IconButton icon="run-all" label="Run all phases" onClick={() => editor("run", {})} />
        )}
      </header>
      <Banners />
      <main key={shown.title} aria-busy={running.value}>
        {project.value
          ? shown.content()
          : !failure.value && <Empty icon="loading codicon-modifier-spin" title="Loading" />}
      </main>
    </>
  );
}

function Progress() {
  return (
    <Empty icon="loading codicon-modifier-spin" title={`Running ${project.value?.pipeline.title}`}>
      <p>{status.value?.message}</p>
      <Button onClick={() => editor("cancel")}>Cancel</Button>
    </Empty>
  );
}

function Banners() {
  const { state, message = "", run = 0 } = status.value ?? {};
  const warnings = findings.value?.warnings ?? [];
  return (
    <div class="banners" role="status">
      {failure.value && <Refusal failure={failure.value} onDismiss={() => (failure.value = undefined)} />}
      {state === "failed" && !failure.value && (
        <Banner tone="error" icon="error" action={<RunAgain />}>
          The last run failed. <Message text={message} />
        </Banner>
      )}
      {state === "stale" && (
        <Banner tone="warning" icon="history" action={<RunAgain />}>
          {message}
        </Banner>
      )}
      {findings.value && run === 0 && !running.value && (
        <Banner tone="info" icon="history" action={<RunAgain />}>
          These results were kept from an earlier run.
        </Banner>
      )}
      {warnings.length > 0 && (
        <Banner tone="warning" icon="warning" action={null}>
          <Fold summary={`${counted(warnings.length, "warning")} about the input`}>
            <Problems problems={warnings} />
          </Fold>
        </Banner>
      )}
    </div>
  );
}

function RunAgain() {
  return (
    <Button look="link" onClick={() => editor("run", {})}>
      Run again
    </Button>
  );
}

/** The phases, each of which opens its rules. During a run they show how far it is. */
function Footer() {
  const { phase = 0, message } = status.value ?? {};
  const decisions = findings.value?.decisions.length ?? 0;
  const iconOf = (number: number) => {
    const progress = number < phase ? "pass" : number === phase ? "loading codicon-modifier-spin" : "circle-large";
    return running.value ? progress : "file-code";
  };
  return (
    <footer class="phases">
      {project.value?.phases.map(({ name, title, rules }, index) => (
        <button
          key={name}
          type="button"
          title={`Open the rules of phase ${index + 1}`}
          onClick={() => editor("reveal", { path: rules, line: 1, column: 1 })}
        >
          <Icon name={iconOf(index + 1)} />
          {title}
        </button>
      ))}
      <span class="stage">{running.value && phase === 0 && message}</span>
      {decisions > 0 && (
        <button type="button" class="badge" onClick={() => (tab.value = DECISIONS.title)}>
          {counted(decisions, "decision")}
        </button>
      )}
    </footer>
  );
}
