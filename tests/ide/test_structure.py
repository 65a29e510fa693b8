"""Symbols, folds, colours, fixes, and findings that follow edits."""

import random
from pathlib import Path

import pytest

from psl_lsp.diagnostics import Diagnostic, UsageError
from psl_lsp.files import read_source
from psl_lsp.ide.completion import complete, signature_help
from psl_lsp.ide.fixes import fix_all
from psl_lsp.ide.highlighting import highlight_config, highlight_text
from psl_lsp.ide.hover import hover
from psl_lsp.ide.navigation import definition, references
from psl_lsp.ide.outline import folds, search, symbols
from psl_lsp.ide.renaming import rename
from psl_lsp.ide.shifting import shift_between, shifted
from psl_lsp.source import Location, Source
from tests.ide.cursor import applied, at_cursor

RULES = """
    $0// One,
    // two.
    /// @predicate Near(A, B): {A} is near {B}
    /// @rule mutual: Nearness goes both ways.
    1: Near(A, B)
      -> Near(B, A) // Three.
    Near(A, /* all */ +B) <= 2 . // Four.
"""
CONFIG = """
    //- c.json
    $0{"rules": [
      /// @rule r: {X}
      "1: A(X, \\"c\\") -> B(X)"
      ],
     "predicates": {"A/2": {}, "B/1": {"targets": [["x"]]}}}
"""


def test_symbols_are_predicates_and_rules(tmp_path):
    model = at_cursor(tmp_path, RULES)[0].model
    assert [symbol[:3] for symbol in symbols(model)] == [
        ("predicate", "Near/2", "{A} is near {B}"),
        ("rule", "mutual", "1: Near(A, B) -> Near(B, A)"),
        ("constraint", "Near(A, +B) <= 2 .", ""),
    ]
    assert [symbol.name for symbol in search(symbols(model) * 2, "MTL")] == ["mutual"]


def test_folds_cover_comments_rules_and_markup(tmp_path):
    assert folds(at_cursor(tmp_path, RULES)[0]) == [(0, 3, True), (4, 5, False)]
    assert folds(at_cursor(tmp_path, CONFIG)[0]) == [(0, 2, False)]


def test_colours_tell_open_from_closed_and_sums_from_variables():
    text = "/// @up a: {X}\n0.5 : a(X, +Y) <= B('c') {Y: X != Y} // d"
    coloured = [f"{text[slice(*span)]}={colour}" for span, colour in highlight_text(text, frozenset("A"))]
    assert "|".join(coloured) == (
        "/// =comment|@up=tag| =comment|a=closed|: {=comment|X=variable|}=comment|0.5=number|a=closed|X=variable|"
        "+=operator|Y=summation|<==operator|B=predicate|'c'=constant|Y=summation|X=variable|!==operator|Y=variable|"
        "// d=comment"
    )


def test_inline_rules_are_coloured_at_their_place_in_the_file(tmp_path):
    snapshot, _ = at_cursor(tmp_path, CONFIG)
    coloured = [(snapshot.source.text[slice(*span)], colour) for span, colour in highlight_config(snapshot)]
    assert [found for found in coloured if found[1] not in ("comment", "variable", "operator", "number")] == [
        ("@rule", "tag"),
        ("A", "closed"),
        ('\\"c\\"', "constant"),
        ("B", "predicate"),
        ("A", "closed"),
        ("B", "predicate"),
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_fixing_all_goes_on_until_nothing_safe_is_left(tmp_path, newline):
    lines = ["$0// Kept.", ".5: A(X, 1) => B(X)", "1: !B(X)", "1: !A(X, 2)"]
    snapshot, _ = at_cursor(tmp_path, newline.join(lines))
    expected = newline.join(["// Kept.", "0.5: A(X, '1') -> B(X)", "1: !B(X)", "1: !A(X, '2')"])
    assert applied(fix_all(snapshot, snapshot.analysis.diagnostics, read_source)) == {"model.psl": expected}


def test_a_finding_that_follows_an_edit_stays_on_its_line():
    generator, path = random.Random(2), Path("m.psl")
    for _ in range(200):
        old = [f"line {number}" for number in range(6)]
        start, end = sorted(generator.choices(range(7), k=2))
        new = [*old[:start], *["new"] * generator.randrange(3), *old[end:]]
        findings = [Diagnostic("c", "hint", text, Location(path, line, 0, line, 4)) for line, text in enumerate(old)]
        shift = shift_between(Source(path, "\r\n".join(old)), Source(path, "\r\n".join(new)))
        kept = {found.location.line: found.message for found in shifted(findings, {path: shift})}
        assert kept == {line: text for line, text in enumerate(new) if text != "new"}


@pytest.mark.parametrize("fixture", [RULES, CONFIG])
def test_every_place_in_a_mangled_file_has_an_answer_within_the_file(tmp_path, fixture):
    generator, pieces = random.Random(3), [*"(),'\"{}|+.:/*\n𐌰", "", "", "A", "1:", "///", "@"]
    head, _, body = fixture.partition("$0")
    for _ in range(12):
        start = generator.randrange(len(body))
        body = body[:start] + generator.choice(pieces) + body[start + generator.randrange(3) :]
        snapshot, _ = at_cursor(tmp_path, f"{head}$0{body}")
        for offset in range(len(snapshot.source.text) + 1):
            signature_help(snapshot, offset)
            definition(snapshot, offset)
            if found := hover(snapshot, offset):
                assert snapshot.source.span_of(found.location).touches(offset)
            if offered := complete(snapshot, offset):
                assert offered.replaced.line == offered.replaced.end_line
            try:
                renamed = [edit.location for edit in rename(snapshot, offset, "Fresh")]
            except UsageError:
                continue
            assert renamed == references(snapshot, offset)
