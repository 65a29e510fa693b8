"""Whatever an editor holds, the readers give places inside it, and formatting keeps its meaning."""

import json
import random
from pathlib import Path

import pytest

from psl_lsp.model.forms import form_of
from psl_lsp.model.loading import read_document
from psl_lsp.model.reading import read_config
from psl_lsp.model.types import read_types
from psl_lsp.source import Source, edited
from psl_lsp.syntax.docs import read_docs
from psl_lsp.syntax.formatter import format_edits
from psl_lsp.syntax.lexer import refined, tokenize, tokenize_coarsely
from tests.mutations import PIECES, mutated

ROUNDS = 150
RULES = [
    "/// @rule near: {A} is near\n/// @up 2: Why\n"
    "2.5 : Near(A,B)&&~Frost(A, 'x\\n') & A!=B>>Frost(B, \"y\") ^2 /// Text",
    '/// @type Farm: "a", Mill, *\n/// @targets Frost(Farm, Farm)\n/// @constant "a": A\n'
    "Frost(A,+B)/|B|<=@Min[1,2] .{B:!Near(A,B)}",
    "/* c */ 1:-2*(Near(A, B))/3-1=0.5 Frost(A,B)+(A%B) # d\n/// @predicate Near(A, B): {A} by {B}\n/// @hidden Near",
]
TEXTS = {
    "m.psl": "\n".join(RULES),
    "m.json": json.dumps(
        {"predicates": {"A/1": {"targets": ["a.txt", {"database": "sqlite:///a", "table": "t"}]}}, "rules": RULES}
    ),
    "m.yaml": "predicates: {A/1: {targets: [a.txt]}}\nrules:\n- A(X)&&B(X)>>C(X). # /// Text\n"
    f"- {json.dumps(RULES[0])}\n- |\n  {RULES[1].replace(chr(10), chr(10) + '  ')}\n- '1: A(''a'')&\n  B(X)>>C(X)'\n",
}


def meaning(document):
    forms = [form_of(statement.rule) for statement in document.statements]
    notes = [(note.tag, note.name, note.text) for note in read_docs([document]).notes]
    return [(form.weight, form.identity) for form in forms], notes, len(document.broken)


def formatted(document):
    source = document.source
    changes = [(source.span_of(edit.location), edit.text) for edit in format_edits(document)]
    return read_document(Source(source.path, edited(source.text, changes)))


@pytest.mark.parametrize("name", TEXTS)
def test_mutated_rules(name):
    chance = random.Random(name)
    for _ in range(ROUNDS):
        # An editor can send half of a character.
        source = Source(Path(name).absolute(), mutated(TEXTS[name], chance, [*PIECES, "\ud83d", "\udc80"]))
        document = read_document(source)
        docs = read_docs([document])
        read_types(docs)
        for place in [*(error.location for error in document.errors), *(place for place, _ in docs.problems)]:
            assert (0, 0) <= place[1:3] <= place[3:] <= source.position(len(source.text)), source.text
        if name == "m.psl" or read_config(source).complete:
            result = formatted(document)
            assert meaning(result) == meaning(document), source.text
            assert format_edits(result) == [], source.text


def test_coarse_tokens_stand_for_the_fine_ones():
    chance = random.Random(0)
    for text in (mutated(TEXTS["m.psl"], chance) for _ in range(ROUNDS)):
        tokens = refined(tokenize_coarsely(text), text)
        assert [(token.type, token.start_pos) for token in tokens] == [(t.type, t.start_pos) for t in tokenize(text)]


def test_an_atom_has_one_tree_whether_or_not_it_is_one_token():
    plain, spaced = (read_document(Source(Path("m.psl"), f"A(X, +Y, 'a', \"b,c\"{end} = 1 .")) for end in (") ", " )"))
    assert plain.statements[0].rule.left.arguments == spaced.statements[0].rule.left.arguments


def test_a_file_of_another_kind_gets_one_error():
    assert len(read_document(Source(Path("m.psl"), "59\t9\tchr22\n" * 2000)).errors) == 1


def test_a_text_with_a_broken_rule_is_not_formatted():
    assert format_edits(read_document(Source(Path("m.yaml"), "rules:\n- A(X)>>B(X).5"))) == []


@pytest.mark.parametrize("unit", ['\\"', " ", "1", "/* ", "a", "\n"])
@pytest.mark.parametrize(
    ("name", "start"), [("m.psl", '1: A("'), ("m.json", '{"rules": ["A(\''), ("m.yaml", "rules: ['")]
)
def test_a_long_run_of_one_thing_is_an_error_and_no_hang(name, start, unit):
    source = Source(Path(name), start + unit * 30_000)
    assert read_document(source).errors or read_config(source).diagnostics
