"""Applying several fixes at once."""

from pathlib import Path

from psl_lsp.diagnostics import Edit, Fix
from psl_lsp.lint.fixing import apply_fixes
from psl_lsp.source import Location, Source

RULES, CONFIG = Path("model.psl"), Path("model.data")


def fix(*edits):
    return Fix("", tuple(Edit(Location(path, 0, start, 0, end), text) for path, start, end, text in edits), safe=True)


def fixed(*fixes):
    return apply_fixes(fixes, lambda path: Source(path, "0123456789"))


def test_fixes_apply_in_any_order():
    assert fixed(fix((RULES, 7, 9, "é")), fix((RULES, 1, 1, "a"), (RULES, 3, 5, ""))).texts == {RULES: "0a1256é9"}


def test_a_fix_that_touches_an_earlier_one_is_left_out_whole():
    first = fix((RULES, 2, 6, "a"))
    for start, end in [(0, 3), (3, 4), (5, 9), (0, 9), (2, 2), (6, 6)]:
        assert fixed(first, fix((CONFIG, 0, 1, "b"), (RULES, start, end, "c"))) == ({RULES: "01a6789"}, [first])


def test_a_shared_edit_is_made_once():
    declaration = (CONFIG, 0, 0, "d")
    result = fixed(fix((RULES, 1, 2, "a"), declaration), fix((RULES, 5, 6, "b"), declaration))
    assert result.texts == {RULES: "0a234b6789", CONFIG: "d0123456789"}


def test_removals_may_meet():
    assert fixed(fix((RULES, 1, 3, "")), fix((RULES, 3, 5, ""))).texts == {RULES: "056789"}
