import random
import re
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from psl_lsp.ide.hints import hints
from psl_lsp.ide.hover import Links, hover
from psl_lsp.ide.markdown import block, code, prose
from psl_lsp.source import Span
from tests.ide.cursor import at_cursor, snapshot_of, text_at, with_results

OBSERVED = {"Tall/1": "ann 0.9; bob 0.2", "Near/2": "ann bob; bob ann"}
TARGETS = {"Seen/1": "ann; bob"}
MODEL = """
    /// @predicate Seen(P): {P} is seen
    /// @rule height: Tall people stand out.
    3: Tall(X) -> Seen(X) ^2
    1: !Seen(X) ^2
"""


def markdown(folder, fixture, observed=OBSERVED, targets=TARGETS):
    return hover(*at_cursor(folder, fixture, observed, targets)).markdown


def test_a_predicate_has_its_meaning_openness_and_rows(tmp_path):
    found = hover(*at_cursor(tmp_path, MODEL.replace("-> Seen", "-> Se$0en"), OBSERVED, TARGETS))
    assert text_at(found.location) == "Seen(X)"
    for part in ("Seen(P)", "P is seen", "**Open**", "0 observations and 2 targets", 'Seen("ann") = ?'):
        assert part in found.markdown
    closed = markdown(tmp_path, "1: Tall(X$0) -> Seen(X)")
    assert "**Closed**" in closed
    assert 'Tall("bob") = 0.2' in closed


@pytest.mark.parametrize(
    "fixture",
    [
        "1: !Tall(X)\n1: Ta$0ll(X) & -> ",
        "/// @hidden Ta$0ll\n1: Tall(X) -> Seen(X)",
        '//- c.json\n{"rules": ["1: Tall(X) -> Tall(X)"], "predicates": {"Ta$0ll/1": {}}}',
        '//- c.json\n{"rules": ["1: Tall(\\"𐌰\\") & Ta$0ll(X) -> Tall(X)"], "predicates": {"Tall/1": {}}}',
        "//- c.yaml\nrules:\n  - >\n    1: Tall(X) ->\n    Ta$0ll(X)\npredicates: {Tall/1: {}}",
    ],
)
def test_a_predicate_is_described_wherever_it_is_named(tmp_path, fixture):
    found = hover(*at_cursor(tmp_path, fixture))
    assert text_at(found.location).startswith("Tall")
    assert re.search(r"\nTall\([XA]\)\n", found.markdown)


@pytest.mark.parametrize("fixture", ["$0", "1: !A(X) // wh$0y", "1: !A(X)\n$0\n", "1: A(X) /* $0 */ -> B(X)"])
def test_nothing_is_said_of_nothing(tmp_path, fixture):
    assert hover(*at_cursor(tmp_path, fixture)) is None


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("2: A(X) & B(X) -> C(X) | !D(X)", "!A(X) | !B(X) | C(X) | !D(X)"),
        ("2: A(X) & B(X) -> C(X) ^2", "2 * max(0, A(X) + B(X) - C(X) - 1)^2"),
        ("0.5: !A(X)", "0.5 * max(0, A(X))"),
        ("1: A(X) = 0.3", "1 * abs(A(X) - 0.3)"),
        ("1: 2 A(X) >= B(X, +Y) / |Y| ^2", "1 * max(0, sum(B(X, +Y)) / |Y| - 2 * A(X))^2"),
        ("1 - A(X, +Y) <= @Min[1, |Y|] .", "1 - sum(A(X, +Y)) - min(1, |Y|) <= 0"),
        ("1 = A(X, +Y) .", "1 - sum(A(X, +Y)) = 0"),
    ],
)
def test_a_rule_shows_its_clause_and_its_cost(tmp_path, rule, expected):
    assert f"\n{expected}\n" in markdown(tmp_path, rule + "$0", None, None)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("1: Near(X, Y) & (X $0!= Y) -> Seen(X)", "only where `X` differs from `Y`"),
        ("1: Near(X, Y) -> Seen(X) | (X $0!= Y)", "only where `X` is the same as `Y`"),
        ("1: Near(X, Y) & (X $0% Y) -> Seen(X)", "only where `X` sorts before `Y`"),
        ("$01: Near(X, Y) & !(X == 'ann') -> Seen(X)", 'only where `X` differs from `"ann"`'),
        ("Seen(+X) <= 1 . {$0X: Tall(X)}", "only those `X` for which `Tall(X)` holds"),
        ("1: !Seen(X)\n$02: !Seen(X)", "repeats the rule on line 1"),
        ("$01: Near(X, Y) -> Seen(X)", "It has 2 groundings."),
    ],
)
def test_guards_filters_and_duplicates_are_explained(tmp_path, rule, expected):
    assert expected in markdown(tmp_path, rule)


def test_after_a_run_a_rule_has_its_figures(tmp_path):
    snapshot, offset = at_cursor(tmp_path, MODEL.replace("3:", "$03:"), OBSERVED, TARGETS)
    # Each belief is 3/4 of the height, so the cost is 3 * ((0.9 / 4)^2 + (0.2 / 4)^2).
    found = hover(with_results(snapshot), offset).markdown
    assert "**height**: Tall people stand out." in found
    assert "2 groundings · 2 active · 2 violated · total cost 0.1594" in found
    assert "stale" not in found


def test_after_a_run_an_atom_has_beliefs_and_pressures(tmp_path):
    snapshot, offset = at_cursor(tmp_path, MODEL.replace("-> Seen", "-> $0Seen"), OBSERVED, TARGETS)
    lines = hover(with_results(snapshot), offset, Links(atom=lambda atom: f"<{atom}>")).markdown.splitlines()
    first = next(number for number, line in enumerate(lines) if line.startswith("- "))
    assert re.fullmatch(r'- `Seen\("ann"\)` = \*\*0\.6[78]\*\* · ann is seen · <Seen\("ann"\)>', lines[first])
    assert lines[first + 1].startswith("  - ↑ **height** (line 3) pushes up with force 1.35: ")
    assert lines[first + 2].startswith("  - ↓ **rule 2** (line 4) pushes down with force 1.35: ")


def test_undecided_atoms_are_marked(tmp_path):
    snapshot, offset = at_cursor(tmp_path, "1: Tall(X) -> $0Seen(X)", OBSERVED, TARGETS)
    assert "**undecided** between 0.9 and 1" in hover(with_results(snapshot), offset).markdown


def test_stale_results_follow_a_rule_that_moved_but_not_one_that_changed(tmp_path):
    results = with_results(at_cursor(tmp_path, MODEL + "$0", OBSERVED, TARGETS)[0]).results

    def after(rules):
        snapshot, offset = at_cursor(tmp_path, rules, OBSERVED, TARGETS)
        return hover(replace(snapshot, results=results, stale=True), offset).markdown

    moved = after("1: !Seen(X) ^2\n\n$05:Tall(X)->Seen(X)^2")
    assert "stale" in moved
    assert "total cost 0.1594" in moved
    changed = after("$03: Near(X, Y) -> Seen(X) ^2")
    assert "stale" in changed
    assert "total cost" not in changed


def test_hints_count_groundings_and_then_violations(tmp_path):
    snapshot, _ = at_cursor(tmp_path, "1: Near(X, 'bob') -> Seen(X) ^2\n1: !Seen(X) ^2$0", OBSERVED, TARGETS)
    everything = Span(0, len(snapshot.source.text))
    assert [hint.text for hint in hints(snapshot, everything)] == ["1 grounding", "2 groundings"]
    assert [hint.location.line for hint in hints(snapshot, Span(35, everything.end))] == [1]
    after = [hint.text for hint in hints(with_results(snapshot_of(snapshot.source.path)), everything)]
    assert after == ["1 grounding, 1 violated", "2 groundings, 1 violated"]


def test_the_text_of_users_stays_text():
    parser, generator = MarkdownIt().enable(["table", "strikethrough"]), random.Random(1)
    pieces = [*"`*_[]()<>!#-+|~&\\ a=", "```", "1. ", "[x](command:y)", "<img src=x>", "&amp;", "<http://a.b>", "\n"]
    for _ in range(500):
        text = "".join(generator.choices(pieces, k=generator.randint(1, 8)))
        if one_line := " ".join(text.splitlines()).strip():
            for write, kind in ((prose, "text"), (code, "code_inline")):
                _, inline, _ = parser.parse(write(text))
                assert [(token.type, token.content) for token in inline.children] == [(kind, one_line)]
        assert [(token.type, token.content) for token in parser.parse(block(text))] == [("fence", text + "\n")]
