"""Whatever is typed into a model, each check, fix and editor function answers, with places inside the files."""

import re
from contextlib import suppress
from dataclasses import fields, is_dataclass
from pathlib import Path
from random import Random

import pytest

from psl_lsp.api.linting.check import Checker
from psl_lsp.api.linting.rewrites import fixed
from psl_lsp.diagnostics import UsageError
from psl_lsp.files import read_source
from psl_lsp.ide import completion, highlighting, navigation, outline
from psl_lsp.ide.fixes import fix_all
from psl_lsp.ide.hints import hints
from psl_lsp.ide.hover import hover
from psl_lsp.ide.renaming import rename
from psl_lsp.lint.fixing import apply_fixes
from psl_lsp.lint.silencing import suppression_edit
from psl_lsp.source import Location, Span
from tests.fixtures import write_files
from tests.ide.cursor import snapshot_of
from tests.lint.wild_rules import WildRules

COMMENTS = [
    "/// @predicate R(A, B): {A} meets {B}",
    "/// @type Id: '1', '2', *",
    "/// @signature R(Id, Id)",
    "/// @targets T(Id)",
    "/// @constant '1': one",
    "/// @rule first: {X} counts",
    "/// @up T: {X} rises",
    "// psl-lsp: ignore[tautology, zero-weight]",
    "/* psl-lsp: ignore-file[cross-product] */",
]
PAIRS = [[a, b] for a in ("1", "2") for b in ("1", "2")]
PREDICATES = f"""{{
  "O/1": {{"observations": [["1", 0.6], ["2", 1]]}},
  "R/2": {{"observations": ["r.txt"]}},
  "T/1": {{"targets": {{"infer": [["1"], ["2"]], "learn": [["1"]]}}}},
  "S/2": {{"targets": {PAIRS}}}
 }}""".replace("'", '"')
DATA = """predicates:
  O/1: closed
  R/2: closed
  T/1: open
  S/2: open
observations:
  R: r.txt
targets:
  S: s.txt
"""
SCRAPS = [
    *"()[]{}&|!+-*/\\'\",.:^%@#= \t\n\r0é😀\u2028\0",
    "->",
    "=>",
    "\r\n",
    "///",
    "/*",
    "*/",
    "1e999",
    "|Y|",
    "+Y",
    "@Min",
    "\\n",
]
PIECE = re.compile(r"\w+|\s+|.", re.DOTALL)


@pytest.mark.parametrize("seed", range(24))
def test_mutated_models(tmp_path, seed):
    (tmp_path / ".git").mkdir()
    random = WildRules(seed)
    path = write_files(tmp_path, a_model(random) + "//- r.txt\n1\t2\t0.7\n//- s.txt\n1\t1\n1\t2\n")
    mutate(path, random)
    exercise(path, random, step=7)


def a_model(random):
    """The file to mutate comes first."""
    comments, rules = random.sample(COMMENTS, 3), [random.rule() for _ in range(3)]
    lines = "".join(f"{comment}\n{rule}\n" for comment, rule in zip(comments, rules, strict=True))
    in_json = ",\n".join(f'{comment}\n "{rule}"' for comment, rule in zip(comments, rules, strict=True))
    in_yaml = "".join(
        f"  # {comment}\n  - " + random.choice(['"{}"', ">\n    {}", "|-\n    {}"]).format(rule) + "\n"
        for comment, rule in zip(comments, rules, strict=True)
    )
    named = f'//- m.json\n{{"rules": "m.psl", "predicates": {PREDICATES}}}\n'
    return random.choice(
        [
            f"//- m.psl\n{lines}",
            f"//- m.psl\n{lines}{named}",
            f"//- m.psl\n{lines}//- m.data\n{DATA}",
            f"//- m.data\n{DATA}//- m.psl\n{lines}",
            f"{named}//- m.psl\n{lines}",
            f'//- m.json\n{{"rules": [\n{in_json}\n], "predicates": {PREDICATES}}}\n',
            f"//- m.yaml\nrules:\n{in_yaml}predicates: {PREDICATES}\n",
        ]
    )


def mutate(path: Path, random: Random):
    pieces = PIECE.findall(read_source(path).text)
    for _ in range(random.choice([0, 1, 1, 2, 4])):
        start = random.randrange(len(pieces) + 1)
        copied = random.randrange(len(pieces) + 1)
        new = random.choice([[], [random.choice(SCRAPS)], pieces[copied : copied + random.choice([1, 1, 8])]])
        pieces[start : start + random.choice([0, 0, 1, 1, 1, 3, 3, 10_000])] = new
    path.write_bytes("".join(pieces).replace("\n", random.choice(["\n", "\n", "\r\n"])).encode())


def exercise(path, random, step):
    found = Checker().check([path])
    snapshot = snapshot_of(path)
    text, model = snapshot.source.text, snapshot.model
    own = [finding for finding in found if finding.location.path == path]
    answers = [
        found,
        [suppression_edit(finding, model) for finding in own],
        fix_all(snapshot, own, read_source),
        outline.search(outline.symbols(model), "r"),
        navigation.links(snapshot),
        hints(snapshot, Span(0, len(text))),
    ]
    offsets = range(random.randrange(step), len(text) + 1, step)
    for offset in (offset for offset in offsets if text[offset - 1 : offset + 1] != "\r\n"):
        functions = (
            hover,
            completion.complete,
            completion.signature_help,
            navigation.definition,
            navigation.references,
        )
        answers += (function(snapshot, offset) for function in functions)
        with suppress(UsageError):
            answers.append(rename(snapshot, offset, "Fresh", []))
    for location in set(locations_in(answers)):
        assert is_inside(location), location
    colours = (
        highlighting.highlight_config(snapshot)
        if snapshot.is_config
        else highlighting.highlight_text(text, frozenset())
    )
    ends = [0, *(end for span, _ in colours for end in span), len(text)]
    assert ends == sorted(ends)
    assert all(fold.last_line < len(snapshot.source.line_starts) for fold in outline.folds(snapshot))
    assert all(apply_fixes([fix]).applied for finding in found for fix in finding.fixes)
    assert not any(fix.safe for finding in fixed([path], Checker(), unsafe=False).diagnostics for fix in finding.fixes)
    assert fixed([path], Checker(), unsafe=True).fix_count < 50


def locations_in(answer):
    if isinstance(answer, Location):
        yield answer
    elif isinstance(answer, list | tuple):
        yield from (location for part in answer for location in locations_in(part))
    elif is_dataclass(answer):
        yield from locations_in([getattr(answer, field.name) for field in fields(answer)])


def is_inside(location):
    source = read_source(location.path)
    start, end = span = source.span_of(location)
    return start <= end and source.locate(span) == location
