import "@vscode/codicons/dist/codicon.css";
import "./theme.css";
import "./parts/controls.css";
import "./parts/parts.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import type { Message } from "../src/protocol/bridge";
import { App } from "./frame/App";
import { listen } from "./state/channel";
import { failureOf, model, refusal, showModel } from "./state/session";
import { go, open, save, step } from "./state/view";

const MOUSE_BACK = 3;
const MOUSE_FORWARD = 4;

listen<Message>((message) =>
  message.type === "model" ? showModel(message.model) : open(message.subject, message.byCursor),
);
effect(() => model.value && save(model.value));

window.addEventListener("unhandledrejection", ({ reason }) => {
  refusal.value = failureOf(reason);
});

window.addEventListener("mouseup", ({ button }) => {
  if (button === MOUSE_BACK || button === MOUSE_FORWARD) {
    step(button === MOUSE_BACK ? -1 : 1);
  }
});

// On the document, so that VS Code, which listens on the window, does not act on these keys as well.
document.addEventListener("keydown", (event) => {
  if (event.target instanceof HTMLInputElement) {
    return;
  }
  if (event.altKey && (event.key === "ArrowLeft" || event.key === "ArrowRight")) {
    step(event.key === "ArrowLeft" ? -1 : 1);
  } else if (event.key === "/" && !event.ctrlKey && !event.metaKey) {
    go({ tab: "atoms" });
    requestAnimationFrame(() => document.getElementById("search")?.focus());
  } else {
    return;
  }
  event.preventDefault();
  event.stopPropagation();
});

render(<App />, document.body);
