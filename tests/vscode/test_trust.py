import json
import os
import shutil

from playwright.sync_api import expect

from tests.fixtures import write_model
from tests.vscode.workbench import Workbench, button, code_server, press


def test_the_workspace_brings_its_own_server_only_once_it_is_trusted(browser, path, tmp_path):
    folder, trace = tmp_path / "model", tmp_path / "trace"
    rules = write_model(folder, "1.0: !Hot(X) ^2", targets={"Hot/1": "pot"})
    server = folder / ".venv" / "bin" / "psl-lsp"
    server.parent.mkdir(parents=True)
    server.write_text(f'#!/bin/sh\ntouch "{trace}"\nexec "{shutil.which("psl-lsp", path=path)}" "$@"\n')
    server.chmod(0o755)
    (folder / ".vscode").mkdir()
    (folder / ".vscode" / "settings.json").write_text(json.dumps({"psl.server.path": str(server)}))

    activated = os.pathsep.join([str(server.parent), path])
    with code_server(tmp_path / "home", {"PATH": activated}) as address, browser.new_context() as context:
        window = Workbench(context.new_page(), address, rules)
        expect(window.status_bar).to_contain_text("Restricted Mode")
        window.command("PSL: Run Inference")
        expect(window.status_bar).to_contain_text("PSL: optimal")
        expect(window.status_bar).not_to_contain_text("live")
        assert not trace.exists()

        window.command("Workspaces: Manage Workspace Trust")
        press(button(window.page, "Trust"))
        expect(window.status_bar).not_to_contain_text("Restricted Mode")
        press(window.page.get_by_role("button", name="Close Modal Editor"))
        window.open("model.psl")
        expect(window.status_bar).to_contain_text("PSL: run")
        window.command("PSL: Run Inference")
        expect(window.status_bar).to_contain_text("PSL: optimal, live")
        assert trace.exists()
