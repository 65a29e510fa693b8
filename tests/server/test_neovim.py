"""The real Neovim, set up by the lines in the manual."""

import json
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from tests.fixtures import write_model

MANUAL = Path(__file__).parents[2] / "docs/editors.md"


@pytest.mark.skipif(shutil.which("nvim") is None, reason="there is no `nvim` on the PATH")
def test_neovim_checks_runs_explains_and_renames(tmp_path):
    rules = '3: Says(X, "t͡ʃã𐌰") -> Heard(Who) ^2\n1: !Heard(X) ^2\n'
    write_model(tmp_path / "model", rules, {"Says/2": "ann t͡ʃã𐌰"}, {"Heard/1": "ann"})
    [snippet] = re.findall(r"(?s)```lua\n(.*?)```", MANUAL.read_text(encoding="utf-8"))
    (tmp_path / "init.lua").write_text(snippet, encoding="utf-8")
    homes = {f"XDG_{kind}_HOME": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "STATE")}
    search_path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    neovim = subprocess.run(
        ["nvim", "-n", "--headless", "-u", tmp_path / "init.lua", "-l", Path(__file__).with_name("neovim.lua")],
        cwd=tmp_path / "model",
        env=os.environ | homes | {"PATH": search_path},
        capture_output=True,
        encoding="utf-8",
        timeout=900,
    )
    assert neovim.returncode == 0, neovim.stderr
    seen = json.loads(neovim.stdout)
    assert (seen["code"], seen["underlined"]) == ("unbound-variable", "Who")
    status, objective = seen["run"].split(", objective ")
    assert (status, float(objective)) == ("optimal", pytest.approx(0.75))
    assert (seen["colour"], seen["hint"][:11]) == ("function", "1 grounding")
    assert '`Heard("ann")` = **0.75**' in seen["hover"]
    assert seen["line"] == '3: Says(X, "t͡ʃã𐌰") -> Understood(X) ^2'
    assert '"Understood/1"' in seen["config"]
