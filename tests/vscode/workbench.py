"""Drives the packaged extension in a real VS Code: code-server on loopback, seen through Chromium.

VS Code drops input without a word: a hover is asked for before the server can answer, a command before the extension
is known, or a button moves between the press and the release of the mouse. `press` and `Workbench.persist` close those
gaps, so a test should act through them.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import threading
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote, urlencode

from playwright.sync_api import TimeoutError as PageTimeoutError
from playwright.sync_api import expect, sync_playwright

VSIX = Path(__file__).resolve().parents[2] / "vscode-extension" / "psl-lsp.vsix"
CODE_SERVER = shutil.which("code-server")
CHROMIUM = shutil.which("chromium")
# Only a failing test waits this long.
PATIENCE_MS = 300_000
FIRST_TRY_MS = 3_000

QUIET = {
    "telemetry.telemetryLevel": "off",
    "update.mode": "none",
    "extensions.autoCheckUpdates": False,
    "extensions.autoUpdate": False,
    "extensions.ignoreRecommendations": True,
    "workbench.editor.alwaysShowEditorActions": True,
    "workbench.enableExperiments": False,
    "workbench.quickOpen.closeOnFocusLost": False,
    "workbench.reduceMotion": "on",
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": True,
    "editor.cursorBlinking": "solid",
    "editor.minimap.enabled": False,
    "files.autoSave": "off",
    "git.enabled": False,
    "json.schemaDownload.enable": False,
    "remote.autoForwardPorts": False,
    "security.workspace.trust.startupPrompt": "never",
}

# The middle of the first place in the editor that shows a text, which may span several tokens.
FIND_TEXT = """text => {
    for (const line of document.querySelectorAll(".editor-instance .view-line")) {
        let offset = line.textContent.replaceAll("\\u00a0", " ").indexOf(text);
        if (offset < 0) continue;
        offset += text.length >> 1;
        const nodes = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
        while (offset >= nodes.nextNode().length) offset -= nodes.currentNode.length;
        const range = new Range();
        range.setStart(nodes.currentNode, offset);
        range.setEnd(nodes.currentNode, offset + 1);
        const box = range.getBoundingClientRect();
        return [box.x + box.width / 2, box.y + box.height / 2];
    }
}"""


@contextmanager
def code_server(home, variables, *, flags=()):
    """Yields the address of a fresh VS Code that has the extension. It keeps all that it writes in `home`."""
    user = home / "data" / "User"
    user.mkdir(parents=True)
    (user / "settings.json").write_text(json.dumps(QUIET), encoding="utf-8")
    command = [*_code_server_command(), "--user-data-dir", home / "data", "--extensions-dir", home / "extensions"]
    environment = os.environ | {"XDG_CONFIG_HOME": str(home), "XDG_DATA_HOME": str(home), "EXTENSIONS_GALLERY": "{}"}
    subprocess.run([*command, "--install-extension", VSIX], env=environment, check=True, capture_output=True)
    offline = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"]
    with subprocess.Popen(
        [*command, "--bind-addr", "127.0.0.1:0", "--auth", "none", *offline, *flags],
        # Unless it believes that it was started from a terminal, VS Code takes the PATH of a login shell.
        env=environment | variables | {"VSCODE_CLI": "1"},
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            address = next(
                found[1] for line in process.stdout if (found := re.search(r"listening on http://(.+)/", line))
            )
            # A full pipe would stop it.
            threading.Thread(target=process.stdout.read, daemon=True).start()
            yield address
        finally:
            os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE_MS)
    offline = ["--disable-quic", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", *offline]) as browser,
    ):
        yield browser


def press(target):
    """A click in one step, once a user could make it."""
    target.click(trial=True)
    target.focus()
    target.dispatch_event("click")


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


class Workbench:
    """One window, on the folder of a file."""

    def __init__(self, page, address, file):
        self.page = page
        self.panel = page.frame_locator("iframe.webview.ready").frame_locator("#active-frame")
        self.status_bar = page.locator(".part.statusbar")
        self.language = page.locator("[id='status.editor.mode']")
        self.dialog = page.locator(".monaco-dialog-box")
        self.hover = page.locator(".monaco-hover:visible")
        page.set_default_timeout(PATIENCE_MS)
        payload = json.dumps([["openFile", f"vscode-remote://{address}{quote(file.as_posix())}"]])
        page.goto(f"http://{address}/?{urlencode({'folder': file.parent, 'payload': payload}, quote_via=quote)}")
        expect(page.locator(".editor-instance .view-line").first).to_be_visible()

    def persist(self, steps):
        """Repeats steps that do no harm twice, with ever more time for each, until none of them waits in vain."""
        patience = FIRST_TRY_MS
        while patience < PATIENCE_MS / 2:
            self.page.set_default_timeout(patience)
            try:
                with suppress(PageTimeoutError):
                    return steps()
            finally:
                self.page.set_default_timeout(PATIENCE_MS)
            patience *= 2
        return steps()

    def command(self, title):
        def find():
            self.page.locator(".part.titlebar .command-center-center").dispatch_event("click")
            self.page.locator(".quick-input-box input").fill(f">{title}")
            self._choice(title).wait_for()

        self.persist(find)
        self.pick(title)

    def reload(self):
        # VS Code restores no editors if the address names a file to open.
        self.page.evaluate("history.replaceState(null, '', location.href.split('&payload')[0])")
        with self.page.expect_event("load"):
            self.command("Developer: Reload Window")

    def open(self, name):
        def click():
            self.page.locator(".explorer-folders-view").get_by_role("treeitem", name=name).click()
            self.page.locator(f".editor-group-container.active .monaco-editor[data-uri$='/{name}']").wait_for()

        self.persist(click)

    def pick(self, text):
        self._choice(text).wait_for()
        self._choice(text).dispatch_event("click")

    def notification(self, text):
        """Only an error with buttons stays in sight, unless the list of notifications is open."""
        return self.page.locator(".notification-list-item:visible", has_text=text)

    def click_text(self, text):
        # A code lens or an inlay hint may arrive just before the click, and move the text away from under it.
        clicked = None
        while (point := self._point_at(text)) != clicked:
            self.page.mouse.click(*point)
            clicked = point

    def type_at_end(self, text):
        self.page.locator(".editor-instance .view-line").first.click()
        self.page.keyboard.press("Control+End")
        self.page.keyboard.insert_text(text)

    def ask_for_hover(self, text):
        self.page.keyboard.press("Escape")
        self.click_text(text)
        self.page.keyboard.press("Control+K")
        self.page.keyboard.press("Control+I")

    def expect_hover(self, text, wanted):
        def look():
            self.ask_for_hover(text)
            wanted.wait_for()

        self.persist(look)

    def _choice(self, text):
        return self.page.locator(".quick-input-list .monaco-list-row", has_text=text).first

    def _point_at(self, text):
        return self.page.wait_for_function(FIND_TEXT, arg=text).json_value()


def _code_server_command():
    """Conda's wrapper script takes any Node.js from the PATH, and splits arguments at spaces."""
    prefix = Path(CODE_SERVER).resolve().parents[1]
    entry = prefix / "share" / "code-server" / "out" / "node" / "entry.js"
    return [prefix / "bin" / "node", entry] if entry.exists() else [CODE_SERVER]
