import csv
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from psl_lsp.files import read_source
from psl_lsp.model.forms import duplicates, form_of
from psl_lsp.source import Source
from psl_lsp.syntax.coefficients import evaluate
from psl_lsp.syntax.document import Excerpt
from psl_lsp.syntax.parser import parse_file, parse_inline
from psl_lsp.syntax.tree import Constant
from tests.fixtures import SHARED, needs_shared


def parse(text):
    return parse_file(Source(Path("model.psl"), text))


def rule(text):
    document = parse(text)
    assert document.errors == []
    [statement] = document.statements
    return statement.rule


def underlined(document):
    return [document.source.text[slice(*document.source.span_of(error.location))] for error in document.errors]


@pytest.mark.parametrize(
    "spelling",
    [
        "2: A(X, Y) && ~B(X) && X ~= Y >> C(Y) || D(X)",
        "2.5e-1 : a(X,Y) & & !!!b(X) & (X - Y) -> (C(Y) | | D(X)) ^1",
        "007: C(Y) | D(X) <- A(X, Y) & !(B(X)) & X ! = Y",
        "1E3: D(X) | C(Y) << (A(X, Y) /* why */ & !B(X)) # note\n & (X != Y) // more",
        "1: !A(X, Y) | B(X) | !(X != Y) | C(Y) | D(X)",
    ],
)
def test_spellings_of_one_rule_are_duplicates(spelling):
    document = parse(f"1: A(X, Y) & !B(X) & (X != Y) -> C(Y) | D(X)\n{spelling}")
    first, second = document.statements
    assert duplicates(document.statements) == {second: first}


@pytest.mark.parametrize("other", ["1: A(Y) -> B(Y)", "1: A(X) -> B(X) ^2", "A(X) -> B(X) .", "1: A(X) <= B(X)"])
def test_names_exponents_and_hardness_tell_rules_apart(other):
    assert duplicates(parse(f"1: A(X) -> B(X)\n{other}").statements) == {}


@pytest.mark.parametrize(
    ("text", "coefficients", "constant"),
    [
        ("1 - 2 * T(X) <= 0 .", [-2], 1),
        ("1 + 2 T(X) <= 0 .", [2], 1),
        ("T(X) / 2 + 1 <= 0 .", [0.5], 1),
        ("U(X) - 0.2 - 0.1 >= T(X) .", [-1, 1], 0.3),
        ("1 / 2 T(X) - (U(X) - 3 (S(X))) = - 1 .", [0.5, -1, 3], 1),
        ("R(X, +Y) / |Y| + 0.5 = @Min[1, 2 * |Y|] T(X) .", [0.25, -1], 0.5),
        ("(1 + 2) R(X, +Y) / @Max(1, | Y | - 1) + 5 (X != 'a') <= |Y| .", [1], -4),
    ],
)
def test_coefficients_follow_ordinary_precedence(text, coefficients, constant):
    form = form_of(rule(text))
    assert [evaluate(term.coefficient, {"Y": 4}) for term in form.terms] == pytest.approx(coefficients)
    assert evaluate(form.constant, {"Y": 4}) == pytest.approx(constant)


def test_constants_hold_anything():
    constants = rule("""A('', "a, b) // c", 'it\\'s', "a\\\\nb", 'ʃ\n𝔵') = 1 .""").all(Constant)
    assert [constant.value for constant in constants] == ["", "a, b) // c", "it's", "a\\nb", "ʃ\n𝔵"]


@pytest.mark.parametrize("separator", [" ", "\n", "\r\n", "\r", "\n\n  ", " // c\n"])
def test_rules_need_no_separator(separator):
    rules = [
        "1: A(X) = 0.5",
        "B(X) <= 1 .",
        "1: A(X) -> (B(X) | C(X))",
        "(A(X) & B(X)) -> C(X) .",
        "2: A(X, +Y) <= 1 ^2\n{Y: B(Y)}",
        "A(X, +Y) = 1.\n// why\n{Y: B(Y) | !C(Y)}",
        "3: A(X) <= 1",
        "-1 * B(X) <= 0 .",
        "1: A(X)\n& B(X)\n-> C(X)\n^2",
    ]
    document = parse(separator.join(rules))
    assert document.errors == []
    assert [statement.text for statement in document.statements] == rules


MISTAKES = [
    ("1: A(X) B(X) -> C(X)", "B(X)", "`&`, `|` or `->`"),
    ("1: A(X, -> B(X)", "->", "a variable or a quoted constant"),
    ("1: A(X -> B(X)", "->", "`,` or `)`"),
    ("1: A(X", "X", "`,` or `)` after `X`"),
    ("1: A(X) &", "&", "an atom"),
    ("1: (A(X) -> B(X))", "->", "inside parentheses"),
    ("1: A(X) -> B(X) -> C(X)", "->", "one arrow"),
    ("0 <= A(X) <= 1 .", "<=", "one relation"),
    ("A(X) => B(X) .", "=>", "`->`"),
    ("A(X) => 0.5 .", "=>", "`>=`"),
    ("A(X) + B(X) => C(X) .", "=>", "`>=`"),
    ("1: A(X) <-> B(X)", "<->", "each direction"),
    ("1: A(X) <=> B(X)", "<=>", "each direction"),
    ("A(X) :- B(X) .", ":-", "`<-`"),
    ("1: A(X) == B(X)", "==", "`=` between two sums"),
    ("1: A(X) ∧ B(X) -> C(X)", "∧", "`&`"),
    ("1: A(X) and B(X) -> C(X)", "and", "`&`"),
    ("1: A(X), B(X) -> C(X)", ",", "`&`"),
    ("A(X) < 1 .", "<", "`<=`"),
    ("1: A(X) & X = Y -> B(X)", "=", "`==`"),
    ("SCALE = A(X) .", "SCALE", "bare name"),
    ("1: !A(X) ^3", "^3", "`^1` or `^2`"),
    ("1: !A(X) ^ 2", "^ 2", "`^1` or `^2`"),
    ("1: !A(X) ^21", "^21", "`^1` or `^2`"),
    (".5: !A(X)", ".5", "`0.5`"),
    ("0,5: !A(X)", "0,5", "`0.5`"),
    ("1e999: !A(X)", "1e999", "below 1e308"),
    ("w: !A(X)", "w", "number as the weight"),
    ("1 A(X) -> B(X) ^2", "1", "`:` after the weight"),
    ("A(X) = 1e+3 .", "1e+3", "`1e3`"),
    ("-A(X) <= 1 .", "-", "`-1 *`"),
    ("A(X) * 2 <= 1 .", "2", "before its atom"),
    ("A(X) * B(X) <= 1 .", "B(X)", "linear"),
    ("2 * (A(X) + B(X)) <= 1 .", "(A(X) + B(X))", "single atom"),
    ("A(X) / (1 - 1) = 1 .", "(1 - 1)", "other than zero"),
    ("!A(X) <= 1 .", "!A(X)", "`1 - A(X)`"),
    ("1 <= 2 .", "1 <= 2", "at least one atom"),
    ("@Min[1] A(X) = 1 .", "@Min[1]", "exactly two"),
    ("@min[1, 2] A(X) = 1 .", "@min", "`@Min`"),
    ("1: !(A(X) & B(X))", "!(A(X) & B(X))", "single atom"),
    ("1: A() -> B(X)", "()", "at least one argument"),
    ("1: !A(_)", "_", "no wildcard"),
    ("1: !Bär(X)", "Bär", "ASCII"),
    ("1: !A('x) | B(X)", "'", "close this constant"),
    ("1: !A('\\x')", "\\x", "escapes"),
    ("1: !A(X);", ";", "no separator"),
    ("1: !A(X)\u200b", "\u200b", "zero width space"),
    ("1: !A(X) {X: B(X)}", "{X: B(X)}", "no filter"),
    ("1: " + "(" * 51 + "A(X)" + ")" * 51, "(A(X))", "at most 50 levels"),
]


@pytest.mark.parametrize(("text", "culprit", "advice"), MISTAKES)
def test_a_mistake_is_explained_and_hides_no_other_rule(text, culprit, advice):
    for neighbour in ("2: P(X) -> Q('x') ^2", "P(X) + Q(X) = 1 ."):
        document = parse(f"{neighbour}\n{text}\n{neighbour}\n")
        assert underlined(document) == [culprit]
        assert advice in document.errors[0].message
        assert [statement.text for statement in document.statements] == [neighbour, neighbour]


@pytest.mark.parametrize(("text", "culprit", "advice"), MISTAKES)
def test_the_fix_of_a_mistake_mends_the_rule(text, culprit, advice):
    document = parse(text)
    [error] = document.errors
    for fix in error.fixes:
        start, end = document.source.span_of(fix.edits[0].location)
        assert parse(text[:start] + fix.edits[0].text + text[end:]).errors == []


def test_a_file_needs_a_rule_and_closed_comments():
    assert "holds none" in parse("// nothing\n").errors[0].message
    document = parse("1: !A(X) /* open\n2: !B(X)")
    assert (underlined(document), len(document.statements)) == (["/*"], 1)


def test_absurd_nesting_is_refused_without_recursion():
    assert "at most 50" in parse("1: " + "!(" * 5000 + "A(X)" + ")" * 5000).errors[0].message


def test_an_unchanged_rule_keeps_its_tree_when_it_moves():
    assert parse("1: !A(X)\n2: !B(X)\n").statements[1].rule is parse("15: !C(X)\n\n2: !B(X)\n").statements[1].rule


PIECES = [*"()[]{},.:|&!+-*/='\"\n\r #", "1:", "2", "^2", "A(X)", "X", "->", "<=", "|Y|", "@Max", "/*", "*/", "//", "𝔵"]


@settings(derandomize=True, max_examples=500, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_parsed_the_same_in_chunks_and_whole(text):
    chunked = parse(text)
    whole = parse_inline(chunked.source, [Excerpt(chunked.source, text, 0)], [])
    assert "".join(excerpt.text for excerpt in chunked.excerpts) == text
    assert [rule.file_span for rule in chunked.statements] == [rule.file_span for rule in whole.statements]
    assert [comment.file_span for comment in chunked.comments] == [comment.file_span for comment in whole.comments]


@needs_shared
def test_every_public_file_that_linqs_accepts_gives_as_many_rules():
    with (SHARED / "psl-rules/verdicts.tsv").open(encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["verdict"] == "accepted"]
    rows = [row for row in rows if row["file"].endswith(".psl")]
    assert rows
    for row in rows:
        document = parse_file(read_source(SHARED / "psl-rules" / row["file"]))
        assert document.errors == []
        assert len(document.statements) - len(duplicates(document.statements)) == int(row["rules_loaded"]), row["file"]
