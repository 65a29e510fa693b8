"""The pages in docs/checks are current, and cover every code."""

import ast
import os
import re
from pathlib import Path
from typing import get_args

import pytest

import psl_lsp
from psl_lsp.lint.check import Stage, checks_of
from psl_lsp.lint.codes import stages_by_code
from psl_lsp.lint.pages import docstring_of, index_page, page_of, page_path
from tests.fixtures import write_files, write_model

PACKAGE = Path(psl_lsp.__file__).parent
FOLDER = PACKAGE.parent / "docs/checks"
SEVERITIES = {"error", "warning", "hint"}
BLOCK = re.compile(r"^```(\w+)\n(?:# (\S+\.\w+)\n)?(.*?)^```", re.MULTILINE | re.DOTALL)
NAMES = {"psl": "model.psl", "yaml": "model.yaml", "toml": "psl-lsp.toml", "data": "data"}
WITH_EXAMPLES = {
    check.code: page for check in checks_of("files") if "## Example" in (page := docstring_of("files", check.code))
}


def test_the_pages_are_current():
    pages = {f"{code}.md": page_of(code) for code in stages_by_code()} | {"README.md": index_page()}
    if os.environ.get("UPDATE_PAGES"):
        for file in FOLDER.glob("*.md"):
            if file.name not in pages:
                file.unlink()
        for name, text in pages.items():
            (FOLDER / name).write_text(text, encoding="utf-8")
    written = {file.name: file.read_text(encoding="utf-8") for file in FOLDER.glob("*.md")}
    outdated = sorted(name for name in pages | written if pages.get(name) != written.get(name))
    assert outdated == [], "Run `UPDATE_PAGES=1 pytest tests/lint/test_manual.py`."


def test_each_module_is_named_after_its_code():
    checks = {(check.code, stage) for stage in get_args(Stage) for check in checks_of(stage)}
    assert checks == {(code, stage) for code, stages in stages_by_code().items() for stage in stages}


def test_every_code_in_the_source_has_a_page():
    emitted = {code for file in PACKAGE.rglob("*.py") for code in codes_in(ast.parse(file.read_bytes()))}
    assert emitted == set(stages_by_code())


def test_every_page_says_why_its_finding_matters():
    assert [code for code in stages_by_code() if "## Why it matters" not in page_of(code)] == []


def test_a_code_of_several_stages_has_one_page():
    page = page_of("unknown-predicate")
    assert re.findall("^##? (?!model).*", page, re.MULTILINE) == [
        "# unknown-predicate",
        "## From the rules",
        "## While reading files",
    ]
    assert page.count("### Example") == 2
    assert page_path("unknown-predicate") == FOLDER / "unknown-predicate.md"


@pytest.mark.parametrize("code", WITH_EXAMPLES)
def test_an_example_for_a_reader_has_its_code_and_the_remedy_has_not(code, tmp_path):
    (tmp_path / ".git").mkdir()
    _, example, remedy = map(files_of, re.split(r"^## (?:Example|Use instead)\n", WITH_EXAMPLES[code], flags=re.M))
    assert code in {found.code for found in check_files(tmp_path / "example", example)}
    later = check_files(tmp_path / "remedy", example | remedy)
    assert [found for found in later if found.code == code or found.severity == "error"] == []


def codes_in(module):
    """A code is the first argument of a `Diagnostic`, or of any call in which a severity follows it."""
    for call in ast.walk(module):
        if isinstance(call, ast.Call) and call.args and isinstance(first := call.args[0], ast.Constant):
            name = getattr(call.func, "id", getattr(call.func, "attr", ""))
            has_severity = any(getattr(argument, "value", None) in SEVERITIES for argument in call.args[1:2])
            if name in ("Diagnostic", "Check") or (has_severity and "-" in str(first.value)):
                yield first.value


def files_of(section):
    return {name or NAMES[language]: text for language, name, text in BLOCK.findall(section)}


def check_files(folder, files):
    if rows := re.findall(r"^(observed|target) (\S+):(.*)", files.get("data", ""), re.MULTILINE):
        parts = ({name: data for kind, name, data in rows if kind == part} for part in ("observed", "target"))
        write_model(folder, files["model.psl"], *parts)
    else:
        rules = {} if "model.yaml" in files else {"model.psl": "1.0: !Frost(A)\n"}
        write_files(folder, "".join(f"//- {name}\n{text}" for name, text in (rules | files).items()))
    return psl_lsp.check(folder)
