import { Empty } from "../parts/controls";
import { AtomName } from "../parts/text";
import { Decided, TakeBack } from "./claims";
import { findings, project } from "./state";

export function DecisionList() {
  const decisions = findings.value?.decisions ?? [];
  if (decisions.length === 0) {
    return (
      <Empty icon="law" title="No decisions yet">
        <p>What you confirm, reject or add is listed here, and holds in every later run.</p>
      </Empty>
    );
  }
  return (
    <div class="page">
      {project.value?.phases.map(({ name, title }) => {
        const own = decisions.filter(({ phase }) => phase === name);
        return (
          own.length > 0 && (
            <section key={name}>
              <h2>{title}</h2>
              {own.map(({ kind, atom, value }) => (
                <div key={`${kind} ${atom}`} class="entry">
                  <Decided atom={atom} />
                  <span class="grows">
                    <AtomName atom={atom} /> {value !== null && kind !== "reject" && `= ${value}`}
                  </span>
                  <TakeBack decision={{ kind, atom, phase: name }} />
                </div>
              ))}
            </section>
          )
        );
      })}
    </div>
  );
}
