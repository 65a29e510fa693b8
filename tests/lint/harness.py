"""One way to test every check.

In a fixture, `^^^ code: words` expects a finding at those columns of the line above, with those words in its message.
A finding that spans lines is marked to the end of its first. Several annotations may follow one line.
"""

import re
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import dedent

from psl_lsp.files import read_source
from psl_lsp.lint.check import checks_of
from psl_lsp.lint.data_stage import check_data, ground_sound_rules
from psl_lsp.lint.fixing import apply_fixes
from psl_lsp.lint.text_stage import check_text
from psl_lsp.model.data import load_facts
from psl_lsp.model.loading import load_model
from psl_lsp.settings import load_settings
from tests.fixtures import write_files, write_model

ANNOTATION = re.compile(r"( *)(\^+) ([a-z-]+):? ?(.*)")
MAX_ROUNDS = 20


def check(fixture, observed=None, targets=None, *, only=None, options=None, fixed=None, fix=""):
    """Asserts that the findings are the annotated ones and that all their fixes work, and returns them.

    Data is given as to `write_model`. `only` is a code, or several, to look at. `fixed` is a fixture with the files as
    they are after the fix of the first finding that has one, or after the first whose title holds `fix`.
    """
    text, expected = read_annotations(fixture)
    with TemporaryDirectory() as name:
        folder = Path(name).resolve()
        # A repository's root ends the search for a config.
        (folder / ".git").mkdir()
        has_data = observed is not None or targets is not None
        path = write_model(folder, text, observed, targets, options) if has_data else write_files(folder, text)
        codes = [only] if isinstance(only, str) else only
        found = [finding for finding in findings(path) if codes is None or finding.code in codes]
        compare(found, expected, folder)
        check_fixes(path, found)
        if fixed is not None:
            chosen = [candidate for finding in found for candidate in finding.fixes if fix in candidate.title]
            assert chosen, "There is no such fix."
            texts = apply_fixes(chosen[:1]).texts
            wanted = write_files(folder / "fixed", fixed).parent
            assert texts == {folder / file.relative_to(wanted): read_source(file).text for file in wanted.iterdir()}
        return found


def findings(path):
    """Those of the text and the data, in the order of their places."""
    model = load_model(path)
    sound, found = check_text(model)
    if model.config:
        facts = load_facts(model)
        grounded = ground_sound_rules(sound, facts, max_groundings=load_settings(path).max_groundings)
        found += [*facts.diagnostics, *check_data(grounded, checks_of("data"))]
    return sorted(found, key=lambda finding: (finding.location, finding.code))


def read_annotations(fixture):
    """The fixture without them, and for each its file, line, columns, code and words."""
    kept, expected = [], []
    name, count = "model.psl", 0
    for line in dedent(fixture).lstrip("\n").splitlines(keepends=True):
        if note := ANNOTATION.fullmatch(line.rstrip()):
            expected.append((name, count - 1, note.end(1), note.end(2), note[3], note[4]))
            continue
        kept.append(line)
        name, count = (line[4:].strip(), 0) if line.startswith("//- ") else (name, count + 1)
    return "".join(kept), expected


def compare(found, expected, folder):
    left = list(expected)
    unexpected = []
    for finding in found:
        path, line, column, end_line, end_column = finding.location
        if end_line > line:
            end_column = len(read_source(path).line(line))
        place = (path.relative_to(folder).as_posix(), line, column, max(end_column, column + 1), finding.code)
        if match := next((note for note in left if note[:5] == place and note[5] in finding.message), None):
            left.remove(match)
        else:
            unexpected.append((*place, finding.message))
    assert (unexpected, left) == ([], []), f"\nUnexpected: {unexpected}\nMissing: {left}"


def check_fixes(path, found):
    """Each fix alone removes its finding and breaks nothing, and the preferred ones together come to an end."""
    fixable = [finding for finding in found if finding.fixes]
    original = findings(path) if fixable else []
    for finding in fixable:
        for fix in finding.fixes:
            with applied([fix]) as texts:
                later = findings(path)
            assert len(_broken(later)) <= len(_broken(original)), f"`{fix.title}` breaks {texts}: {_broken(later)}"
            assert _count(finding, later) < _count(finding, original), f"`{fix.title}` leaves its finding: {texts}"
    with ExitStack() as rounds:
        for _ in range(MAX_ROUNDS):
            if not fixable:
                return
            texts = rounds.enter_context(applied([finding.fixes[0] for finding in fixable]))
            later = findings(path)
            assert len(_broken(later)) <= len(_broken(original)), f"The fixes together break {texts}"
            fixable = [finding for finding in later if finding.fixes]
    raise AssertionError(f"The fixes loop: {texts}")


@contextmanager
def applied(fixes):
    """The files on disk are fixed within the block."""
    texts = apply_fixes(fixes).texts
    before = {path: path.read_bytes() for path in texts}
    for path, text in texts.items():
        path.write_bytes(text.encode())
    yield texts
    for path, content in before.items():
        path.write_bytes(content)


def _broken(found):
    return [finding.message for finding in found if finding.code in ("syntax-error", "bad-config")]


def _count(finding, found):
    return sum((other.code, other.message) == (finding.code, finding.message) for other in found)
