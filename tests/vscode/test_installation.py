"""The extension alone, for someone who has no server."""

import sys
import sysconfig
from pathlib import Path

from playwright.sync_api import expect

from tests.fixtures import write_model
from tests.vscode.workbench import Workbench, button, code_server, press


def test_from_no_python_to_a_first_result(browser, tmp_path):
    rules = write_model(tmp_path / "my modèle #1", "1.0: !Hot(X) ^2", targets={"Hot/1": "pot"})
    programs = tmp_path / "my programs"
    programs.mkdir()
    # pip installs the extension's wheel alone, and the server borrows its libraries from the tests.
    offline = {"PIP_NO_INDEX": "1", "PIP_NO_DEPS": "1", "PYTHONPATH": sysconfig.get_path("purelib")}
    home, variables = tmp_path / "my home", {"PATH": str(programs), **offline}
    with code_server(home, variables) as address, browser.new_context() as context:
        window = Workbench(context.new_page(), address, rules)
        window.command("Notifications: Show Notifications")
        expect(window.notification("PSL support needs the psl-lsp server")).to_be_visible()

        def run_and_install():
            window.command("PSL: Run Inference")
            press(button(window.dialog, "Install"))

        run_and_install()
        expect(window.notification("No Python is there")).to_be_visible()

        (programs / "python3").write_text("#!/bin/sh\necho 'No module named encodings' >&2\nexit 1\n")
        (programs / "python3").chmod(0o755)
        run_and_install()
        expect(window.notification("python3 will not do. No module named encodings")).to_be_visible()

        (programs / "python").symlink_to(Path(sys.executable).resolve())
        run_and_install()
        expect(window.panel.get_by_role("listbox")).to_contain_text('Hot("pot")')
