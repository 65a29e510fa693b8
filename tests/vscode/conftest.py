import os
import sysconfig

import pytest

from tests.vscode.workbench import CHROMIUM, CODE_SERVER, VSIX, Workbench, chromium, code_server


@pytest.fixture(scope="module")
def browser():
    """For one module only, as Playwright's event loop must be gone before asynchronous tests start theirs."""
    if not (CODE_SERVER and CHROMIUM):
        pytest.skip("the tests in VS Code need code-server and chromium on the PATH")
    if not VSIX.exists():
        pytest.skip("the tests in VS Code need the extension, which `make vsix` builds")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def path():
    """The PATH on which the extension finds the server that is being tested."""
    return os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])


@pytest.fixture(scope="module")
def address(browser, path, tmp_path_factory):
    with code_server(tmp_path_factory.mktemp("home"), {"PATH": path}, flags=["--disable-workspace-trust"]) as address:
        yield address


@pytest.fixture
def open_window(browser, address):
    with browser.new_context(viewport={"width": 1400, "height": 900}) as context:
        yield lambda file: Workbench(context.new_page(), address, file)
