import "@vscode/codicons/dist/codicon.css";
import "../theme.css";
import "../parts/controls.css";
import "../parts/parts.css";
import "../frame/frame.css";
import "./project.css";
import { render } from "preact";
import { listen } from "../state/channel";
import { ProjectApp } from "./ProjectApp";
import { receive } from "./state";

listen(receive);

// On the document, so that VS Code, which listens on the window, does not act on the key as well.
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !(event.target instanceof HTMLInputElement)) {
    document.querySelector<HTMLElement>("input[type=search]")?.focus();
    event.preventDefault();
    event.stopPropagation();
  }
});

render(<ProjectApp />, document.body);
