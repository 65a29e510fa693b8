import pytest

from psl_lsp.diagnostics import Edit
from psl_lsp.ide.completion import MAX_COMPLETIONS, complete, signature_help
from tests.ide.cursor import applied, at_cursor

OBSERVED = {"Lives/2": "ann Oslo; bob Oslo; o'hara Århus", "Long/1": "ann"}
TARGETS = {"Knows/2": "ann bob"}


def labels(folder, fixture):
    found = complete(*at_cursor(folder, fixture, OBSERVED, TARGETS))
    return [item.label for item in found.items] if found else None


def accept_first(folder, fixture, observed=OBSERVED, targets=TARGETS):
    found = complete(*at_cursor(folder, fixture, observed, targets))
    item = found.items[0]
    text = item.text + (f"({', '.join(item.parameters)})" if item.parameters else "")
    [result] = applied([Edit(found.replaced, text)]).values()
    return result


@pytest.mark.parametrize(
    ("fixture", "expected"),
    [
        ("$0", ["Lives", "Long", "Knows"]),
        ("1.0: l$0", ["Lives", "Long"]),
        ("1.0: n$0", ["Long", "Knows"]),
        ("1: !Knows(A, B)\n1: Lives(P, Q) -> kn$0\n1: !Knows(C, D)", ["Knows"]),
        ("1: Lives(P, Q) & Long($0", ["P", "Q", "A", '"ann"']),
        ("1: Long($0) -> Knows(P, Q)\n1: !Knows(C, D)", ["P", "Q", "A", '"ann"']),
        ("1: Lives(Person, Town) & Long(Pe$0", ["Person", "Town", "A"]),
        ('1: Lives(P, "$0', ['"Oslo"', '"Århus"']),
        ("1: Lives(P, 'å$0') -> Long(P)", ["'Århus'"]),
        ('1: Lives("ann", "$0\n1: Lives("bob", T) -> Long(T)', ['"Oslo"', '"Århus"']),
        ("1: Lives(P, T) & (T == $0", ["P", "T", '"Oslo"', '"Århus"']),
        ("Knows(A, +B) <= 1 . {$0", ["B"]),
        ("Knows(A, +B) <= @$0", ["@Min", "@Max"]),
        ('1: Long(P, P, "$0', []),
        ('1: Unknown("$0', []),
        ("// l$0", None),
        ("/* l$0", None),
        ("/// @hidden k$0\n1: !Knows(A, B)", ["Knows"]),
        ("/// @predicate Knows(U, V): {$0\n1: !Knows(A, B)", ["U", "V"]),
        ("/// @case k$0\n1: !Knows(A, B)", ["Knows"]),
        ("/// @case Knows(U, 'ann'): {$0\n1: !Knows(A, B)", ["U"]),
        ("/// @rule shy: {$0}\n1: !Knows(A, B)", ["A", "B"]),
    ],
)
def test_what_is_offered(tmp_path, fixture, expected):
    assert labels(tmp_path, fixture) == expected


@pytest.mark.parametrize(
    ("fixture", "expected"),
    [
        ("1: k$0", "1: Knows(A, B)"),
        ("1: kn$0ws(X, Y)", "1: Knows(X, Y)"),
        ("1: !Knows(Me, You)\n1: k$0", "1: !Knows(Me, You)\n1: Knows(Me, You)"),
        ("/// @predicate Knows(U, V)\n1: k$0", "/// @predicate Knows(U, V)\n1: Knows(U, V)"),
        ("1: Lives('o$0', T)", "1: Lives('o\\'hara', T)"),
        ('1: Lives(P, "O$0) & Long("ann")', '1: Lives(P, "Oslo") & Long("ann")'),
        ("/// @p$0", "/// @predicate"),
    ],
)
def test_what_is_written(tmp_path, fixture, expected):
    assert accept_first(tmp_path, fixture) == expected


@pytest.mark.parametrize(
    ("typed", "expected"), [("1: !$0", "1: !P(A)"), ('1: P(\\"$0', '1: P(\\"𐌰\\"'), ("1: P('$0')", "1: P('𐌰')")]
)
def test_an_inline_rule_keeps_its_config_valid(tmp_path, typed, expected):
    config = '{"rules": ["RULE"], "predicates": {"P/1": {"targets": [["𐌰"]]}}}'
    fixture = "//- c.json\n" + config.replace("RULE", typed)
    assert accept_first(tmp_path, fixture, None, None) == config.replace("RULE", expected)


def test_a_lone_rule_file_offers_the_predicates_that_it_uses(tmp_path):
    assert accept_first(tmp_path, "1: !Sees(P, Q)\n1: s$0", None, None).endswith("1: Sees(P, Q)")


def test_a_constant_beyond_the_first_page_comes_up_once_it_is_typed(tmp_path):
    observed = {"N/1": ";".join(f"n{number}" for number in range(500))}
    assert len(complete(*at_cursor(tmp_path, '1: N("$0', observed)).items) == MAX_COMPLETIONS
    assert accept_first(tmp_path, '1: N("n499$0', observed, None) == '1: N("n499"'


@pytest.mark.parametrize(
    ("fixture", "expected"),
    [
        ("1: lives($0", ("Lives(A, B)", 0)),
        ('1: Long(X) & Lives("a,b", $0', ("Lives(A, B)", 1)),
        ('1: Lives("a,$0', ("Lives(A, B)", 0)),
        ("1: Lives(P,\n  T$0) -> Long(P)", ("Lives(P, T)", 1)),
        ("1: Lives(P, T)$0", None),
        ("1: Lives(P, T) & ($0", None),
    ],
)
def test_signature_help(tmp_path, fixture, expected):
    found = signature_help(*at_cursor(tmp_path, fixture, OBSERVED, TARGETS))
    assert (found and (str(found.signature), found.position)) == expected
