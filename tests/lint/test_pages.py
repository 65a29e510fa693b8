"""The example on each check's page triggers its code, and the remedy does not."""

import re

import pytest

from psl_lsp.api.run import run
from psl_lsp.diagnostics import errors_in
from psl_lsp.lint.check import checks_of
from psl_lsp.lint.data_stage import check_result
from psl_lsp.lint.pages import docstring_of
from psl_lsp.model.loading import load_model
from tests.fixtures import write_files, write_model
from tests.lint.harness import check_fixes, findings

PAGES = {
    f"{stage}/{check.code}": (stage, check)
    for stage in ("rules", "data", "results")
    for check in checks_of(stage)
    if "## " in docstring_of(stage, check.code)
}


@pytest.mark.parametrize("name", PAGES)
def test_example_and_remedy(name, tmp_path):
    stage, check = PAGES[name]
    page = docstring_of(stage, check.code)
    _, _, example, remedy = re.split(r"^## (?:Why it matters|Example|Use instead)\n", page, flags=re.MULTILINE)
    (tmp_path / ".git").mkdir()
    bad = write_example(tmp_path / "example", blocks_of(example))
    found = [finding for finding in all_findings(bad, stage) if finding.code == check.code]
    assert found
    if stage != "results":
        check_fixes(bad, found)
    later = all_findings(write_example(tmp_path / "remedy", blocks_of(example) | blocks_of(remedy)), stage)
    assert [finding for finding in later if finding.code == check.code] == []
    assert errors_in(later) == []


def test_every_code_has_a_page():
    codes = {check.code for stage in ("rules", "data", "results") for check in checks_of(stage)}
    assert codes == {check.code for _, check in PAGES.values()}


def blocks_of(section):
    return dict(re.findall(r"^```(\w+)\n(.*?)^```", section, flags=re.MULTILINE | re.DOTALL))


def write_example(folder, blocks):
    if "data" not in blocks:
        path = write_files(folder, blocks["psl"])
        if "json" in blocks:
            (folder / "config.json").write_text(blocks["json"])
        return path
    rows = re.findall(r"^(observed|target) (\S+):(.*)", blocks["data"], flags=re.MULTILINE)
    observed, targets = ({name: data for kind, name, data in rows if kind == part} for part in ("observed", "target"))
    return write_model(folder, blocks["psl"], observed, targets)


def all_findings(path, stage):
    found = findings(path)
    return found + check_result(run(load_model(path)).inference) if stage == "results" else found
