import re
import shutil
from pathlib import Path

import pytest

from psl_lsp.source import Source
from psl_lsp.syntax.parser import parse_file

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_rules_of_the_language_page_parse():
    [rules] = blocks(ROOT / "docs/language.md", "psl")
    document = parse_file(Source(Path("page.psl"), rules))
    assert (document.errors, len(document.statements)) == ([], len(rules.splitlines()))


@pytest.mark.parametrize(
    ("page", "folder"),
    [("inference.md", "."), ("learning.md", "."), ("data-sources.md", "."), ("steering.md", "examples/book-club")],
)
def test_python_examples_run(page, folder, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path / folder)
    for program in blocks(ROOT / "docs" / page, "python"):
        exec(program, {})
    assert capsys.readouterr().out
