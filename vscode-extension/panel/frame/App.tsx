import "./frame.css";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { AtomPage } from "../atom/AtomPage";
import { AtomList } from "../atoms/AtomList";
import { Button, Empty, Icon, IconButton, Message, Tabs } from "../parts/controls";
import { counted, objective } from "../parts/format";
import { rescueFocus } from "../parts/Page";
import { RulePage } from "../rules/RulePage";
import { RuleTable } from "../rules/RuleTable";
import { MainScore, Scores } from "../scores/Scores";
import { editor } from "../state/editor";
import { busy, lastChange, model, overview } from "../state/session";
import { canStep, go, pinned, route, step, type Tab } from "../state/view";
import { Decisions } from "../steering/Decisions";
import { WhatMoved } from "../steering/Moves";
import { Runs } from "../steering/Runs";
import { Banners, ShowProblems } from "./Banners";

const TABS: [Tab, string][] = [
  ["atoms", "Atoms"],
  ["rules", "Rules"],
  ["scores", "Scores"],
  ["decisions", "Decisions"],
  ["runs", "Runs"],
];

export function App() {
  return (
    <div class="app" key={model.value?.uri}>
      <Toolbar />
      <Banners />
      <main aria-busy={busy.value}>{overview.value ? <Content /> : busy.value && <NoResult />}</main>
      {lastChange.value && <WhatMoved />}
      <Footer />
    </div>
  );
}

function Toolbar() {
  function togglePin() {
    pinned.value = !pinned.value;
    editor("pin", pinned.value);
  }
  return (
    <header class={busy.value ? "toolbar busy" : "toolbar"}>
      <IconButton icon="arrow-left" label="Back" disabled={!canStep(-1)} onClick={() => step(-1)} />
      <IconButton icon="arrow-right" label="Forward" disabled={!canStep(1)} onClick={() => step(1)} />
      <Tabs label="Views" options={TABS} value={route.value.tab} onChange={(tab) => go({ tab })} />
      <IconButton
        icon={pinned.value ? "pinned" : "pin"}
        label="Pin: stop following the cursor"
        pressed={pinned.value}
        onClick={togglePin}
      />
      {model.value?.status?.state === "running" ? (
        <IconButton icon="debug-stop" label="Cancel inference" onClick={() => editor("cancel")} />
      ) : (
        <IconButton icon="play" label="Run inference" onClick={() => editor("run")} />
      )}
    </header>
  );
}

function Content() {
  const { tab, atom, rule } = route.value;
  if (tab === "decisions") {
    return <Decisions />;
  }
  if (tab === "runs") {
    return <Runs />;
  }
  if (!overview.value?.shown) {
    return <NoResult />;
  }
  if (tab === "scores") {
    return <Scores />;
  }
  return tab === "atoms" ? (
    <Split list={<AtomList />} page={atom !== undefined && <AtomPage key={atom} atom={atom} />} />
  ) : (
    <Split list={<RuleTable />} page={rule !== undefined && <RulePage key={rule} number={rule} />} />
  );
}

/** Side by side where there is room. Otherwise the page covers the list, which keeps its place. */
function Split({ list, page }: { list: ComponentChildren; page: ComponentChildren }) {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!page) {
      rescueFocus(holder.current?.querySelector("[role=listbox], a"));
    }
  }, [!page]);
  return (
    <div class={page ? "split with-page" : "split"}>
      <div ref={holder} class="list">
        {list}
      </div>
      {page}
    </div>
  );
}

function NoResult() {
  const { name, status } = model.value ?? {};
  if (busy.value) {
    return (
      <Empty icon="loading codicon-modifier-spin" title={`Running ${name}`}>
        <Button onClick={() => editor("cancel")}>Cancel</Button>
      </Empty>
    );
  }
  const hasFailed = status?.state === "failed";
  return (
    <Empty icon={hasFailed ? "error" : "law"} title={hasFailed ? "The run failed" : "No result yet"}>
      <p>{hasFailed ? <Message text={status.message} /> : `Run ${name} to see what it believes, and why.`}</p>
      <Button look="primary" icon="play" onClick={() => editor("run")}>
        {hasFailed ? "Run again" : "Run inference"}
      </Button>
      {hasFailed && <ShowProblems />}
    </Empty>
  );
}

function Footer() {
  const summary = overview.value?.summary;
  const isLive = model.value?.status?.live ?? false;

  // The switch shows what the server does, so it waits for the server's word.
  function askForLive(event: Event) {
    event.preventDefault();
    editor("setLive", !isLive);
  }

  return (
    <footer>
      {summary && (
        <>
          <span class={`outcome ${summary.status}`}>
            <Icon name={summary.status === "optimal" ? "check" : "warning"} />
            {summary.status}
          </span>
          <span class="figures">
            {summary.objective !== null && <span>objective {objective(summary.objective)}</span>}
            <span>{counted(summary.groundRules, "ground rule")}</span>
            <span>{summary.seconds.toFixed(2)} s</span>
          </span>
          {overview.value?.predicates.some(({ hasTruth }) => hasTruth) && <MainScore />}
        </>
      )}
      {summary && summary.decisions > 0 && (
        <button
          type="button"
          class="badge"
          title="Your decisions shaped this result"
          onClick={() => go({ tab: "decisions" })}
        >
          {counted(summary.decisions, "decision")}
        </button>
      )}
      <label class="switch" title="Run again after each edit. Needs a trusted workspace.">
        <input type="checkbox" checked={isLive} onClick={askForLive} />
        Live
      </label>
    </footer>
  );
}
