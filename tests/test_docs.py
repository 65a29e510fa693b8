"""The README and the manual: their links lead somewhere, and their commands and models run."""

import re
import shutil
from pathlib import Path

import pytest

from tests.pages import PROGRAMS, follow, prose_of, run_command

ROOT = Path(__file__).parents[1]
MANUAL = sorted((ROOT / "docs").glob("*.md"))

each_page = pytest.mark.parametrize(
    "page", [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL], ids=lambda page: page.name
)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose_of(page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_a_reader_can_follow_the_page(page, tmp_path):
    # Without what earlier runs may have left in the examples.
    leftovers = shutil.ignore_patterns("phases", "theory", "*.psl-store")
    shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=leftovers)
    follow(page.read_text("utf-8"), tmp_path)


@each_page
def test_commands_in_prose_exist_and_have_their_options(page):
    for program, rest in re.findall(rf"`({'|'.join(PROGRAMS)}) ([^`]+)`", prose_of(page.read_text("utf-8"))):
        command, words = PROGRAMS[program], [program]
        for word in rest.split():
            if hasattr(command, "get_command") and re.fullmatch(r"[a-z][a-z-]*", word):
                command = command.get_command(None, word)
                words.append(word)
                assert command, f"{program} {rest}"
        options = re.findall(r"--[\w-]+", run_command([*words, "--help"]).output)
        assert set(re.findall(r"--[\w-]+", rest)) <= set(options), f"{program} {rest}"


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", prose_of(page.read_text("utf-8")))
    for name, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


@each_page
def test_files_of_the_repository_that_a_page_names_exist(page):
    folders = "benchmarks|examples|psl_lsp|soinen_model|tests"
    names = re.findall(rf"[` ]((?:{folders})/[\w./-]+)", prose_of(page.read_text("utf-8")))
    assert [name for name in names if not (ROOT / name).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in MANUAL if f"(docs/{page.name})" not in readme] == []


def test_no_page_or_message_installs_the_project_by_name():
    # It is on no registry, so whoever took the name there would be installed.
    files = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("psl_lsp/**/*.py")]
    by_name = re.compile(r"""psl-lsp\[\w+\](?! @)|install ['"]?psl-lsp""")
    assert [file.name for file in files if by_name.search(file.read_text("utf-8"))] == []


@pytest.mark.parametrize(
    ("markdown", "complaint"),
    [
        ("```sh\npsl-lsp infer absent.psl\n```", "absent.psl"),
        ("```sh\npsl-lsp rule  # exits with 1\n```", "exits with 1"),
        ("```sh\ncurl example.org\n```", "cannot run"),
        ("```python\nprint('a b c')\n```\n```text output\na … b\n```", "but the output is"),
        ("```text output\n…\n```", "but the output is"),
        ("```psl\n1: A(X) ->\n```", "line 1"),
        ("```yaml\npredicates:\n  A/1: {targetz: []}\n```", "line 1"),
        ("```sh skip\nmake\n```", "Say why"),
    ],
)
def test_a_page_that_is_wrong_fails(markdown, complaint, tmp_path):
    with pytest.raises(AssertionError, match=complaint):
        follow(markdown, tmp_path)
