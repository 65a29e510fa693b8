"""The page of each code, made of the docstrings of its modules."""

import ast
import re
from collections import defaultdict
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from psl_lsp.diagnostics import UsageError
from psl_lsp.lint.check import Stage
from psl_lsp.lint.codes import no_such_code, stages_by_code

_PACKAGE = Path(__file__).parents[1]
_HEADING = re.compile(r"^## ", re.MULTILINE)
_TITLES: dict[Stage, str] = {
    "rules": "From the rules",
    "data": "From the rules and the data",
    "results": "After a run",
    "files": "While reading files",
}
_INDEX_OPENING = """\
# Checks

`psl-lsp rule CODE` prints any of these pages. The [linter's manual](../linter.md) says how to select and ignore codes.
The pages are made from the docstrings in `psl_lsp/lint/`, by `UPDATE_PAGES=1 pytest tests/lint/test_manual.py`.

In an example, a `data` block stands for a config and its data files: `observed Likes/2: ann bob 0.5; bob cy` is two
rows of observations of `Likes`."""


def page_of(code: str) -> str:
    """Markdown. A code that several stages report has a part for each. Raises `UsageError` if there is no such code."""
    if code not in stages_by_code():
        raise UsageError(no_such_code(code))
    parts = _full_parts(code)
    if len(parts) > 1:
        parts = {stage: f"## {_TITLES[stage]}\n\n{_HEADING.sub('### ', text)}" for stage, text in parts.items()}
    return "\n\n".join([f"# {code}", *parts.values()]) + "\n"


def page_path(code: str) -> Path:
    """The file with that page, for an editor to open. A wheel carries the pages, and a checkout has them as docs."""
    return _folder() / f"{code}.md"


def summary_of(code: str) -> str:
    """What it finds, on one line."""
    return _first_paragraph(next(iter(_full_parts(code).values())))


def index_page() -> str:
    rows = defaultdict(list)
    for code in stages_by_code():
        for stage, text in _parts(code).items():
            summary = _first_paragraph(text).replace("|", r"\|")
            rows[stage].append(f"| [`{code}`]({code}.md) | {summary} |")
    tables = ("\n".join([f"## {_TITLES[stage]}\n", "| Code | Finds |", "|---|---|", *rows[stage]]) for stage in _TITLES)
    return "\n\n".join([_INDEX_OPENING, *tables]) + "\n"


def docstring_of(stage: Stage, code: str) -> str:
    """The part of a page that one stage has. Importing the module might load numpy."""
    spec = find_spec(f"psl_lsp.lint.{stage}.{code.replace('-', '_')}")
    assert spec is not None
    return ast.get_docstring(ast.parse(Path(spec.origin or "").read_bytes())) or ""


def _full_parts(code: str) -> dict[Stage, str]:
    """A docstring without sections leaves the page to another stage, and appears only in the index."""
    return {stage: text for stage, text in _parts(code).items() if _HEADING.search(text)}


@cache
def _parts(code: str) -> dict[Stage, str]:
    return {stage: docstring_of(stage, code) for stage in _TITLES if stage in stages_by_code()[code]}


def _first_paragraph(text: str) -> str:
    return " ".join(text.partition("\n\n")[0].split())


@cache
def _folder() -> Path:
    return carried if (carried := _PACKAGE / "checks").is_dir() else _PACKAGE.parent / "docs" / "checks"
