"""What users have reported against LINQS PSL, and the traps of its version 2.4: each ends well here.

The ids are the numbers of the threads in the trackers of linqs/psl and linqs/psl-examples.
"""

import json
import os
import random
import subprocess
import sys

import pytest

import psl_lsp
from psl_lsp.explain.views import plain
from tests.fixtures import write_files, write_model

OBSERVED = {"O/1": "a 0.8; b 0.4", "P/1": "b; c", "R/2": "a x 0.6; b y 0.2"}
TARGETS = {"T/1": "a; b", "S/2": "a a; a b; a c"}
PRIOR = "\n1: !T(X) ^2"
DATA_FILE = "//- model.data\npredicates: {O/1: closed, R/2: closed, T/1: open}\n"

# The rules, and the code and some words of a finding.
RULES = {
    "34 a constant that is not closed": ("1: O('a!) -> T(X)", "syntax-error", "close this constant"),
    "177 an error behind another": ("1: O(X) ->\n1: O(X) => T(X)", "syntax-error", "how PSL writes `=>`"),
    "211 a sum that cannot hold": ("S(X, +Y) = 1 .\nS(X, Y) >= 0.4 .", "constraint-conflict", "cannot hold together"),
    "93 one clause in two spellings": ("1: O(X) -> T(X)\n1: T(Y) | !O(Y)", "equivalent-rule", "says the same"),
    "148 only positive literals": ("1: T(X)", "unbound-variable", "as arithmetic"),
    "84 an unbound variable": ("1: O(X) -> S(X, Y)", "unbound-variable", "`ExistsS(X, Y)`"),
    "133 unlisted atoms": ("1: R(X, Y) -> T(Y)", "missing-target", '`T("x")` and `T("y")`'),
    "107 nothing open": ("1: O(X) <= P(X)", "rule-without-target", "closed"),
    "320 a guard with a coefficient": ("1: S(X, Y) + 2 * (X != Y) <= 0.5", "scaled-guard", ""),
    "147 no variable": ("1: O('a') -> T('a')", "rule-without-variables", "as arithmetic"),
    "145 a bare number": ("1: R(X, 1) -> T(X)", "unquoted-constant", ""),
    "observations break a constraint": ("O(X) + P(X) <= 1 .", "constraint-conflict", "observations break"),
    "constraints contradict": ("T(X) >= 0.8 .\nT(X) <= 0.2 .", "constraint-conflict", "cannot hold together"),
    "the count of a plain variable": ("1: T(X) <= |X|", "misused-summation", "`X`"),
    "an exponent runs into a weight": ("1: O(X) -> T(X) ^21: !T(X)", "syntax-error", "`^21`"),
    "negative weights": ("-1: !T(X)", "negative-weight", ""),
    "zero weights": ("0: !T(X)", "linqs-differs", "all weights are 0"),
}
FILES = {
    "271 spaces for a tab": (
        "observations: {R: r.txt}\n//- r.txt\na\tx\nb y\n",
        "bad-data-row",
        "for `R`, or 3 with a value, but found 1. Columns are separated by tabs, and this row has spaces",
    ),
    "218 data of an undeclared predicate": ("targets: {TT: t.txt}\n", "unknown-predicate", "`TT`"),
    "226 observed and target": ("observations: {T: t.txt}\ntargets: {T: t.txt}\n//- t.txt\na\n", "observed-target", ""),
    "253 and 9 a rule that explodes": (
        "observations: {O: t.txt}\ntargets: {T: t.txt}\n//- psl-lsp.toml\nmax-groundings = 2\n//- t.txt\na\nb\nc\n",
        "too-many-groundings",
        "3",
    ),
    "a space before the value": ("observations: {O: o.txt}\n//- o.txt\na 0.5\n", "bad-data-row", "with the value 0.5"),
}
# The rules, a belief worked out by hand, and the code of the warning that goes with it.
RESULTS = {
    "a coefficient after a minus": ("1 - 2 * T(X) = 0.4 .", "T(a)", 0.3, "linqs-differs"),
    "a sum after a divisor": ("T(X) / 2 + 1 = 1.2 .", "T(a)", 0.4, "linqs-differs"),
    "a union": ("S(X, +Y) = 0.9 . {Y: O(Y) | P(Y)}\n1: !S(X, Y) ^2", "S(a, b)", 0.3, "linqs-differs"),
    "a scaled bound": ("2 T(X) <= 1 .\n1: T(X) = 1", "T(a)", 0.5, "linqs-differs"),
    "a mean with the atom in it": ("1: T(X) = T(+Y) / |Y| ^2\nT('b') = 0.7 .", "T(a)", 0.7, "linqs-differs"),
    "an untouched target": ("1: T('b') = 1", "T(a)", 0, "undecided-target"),
    "no grounding": ("1: R(X, X) -> T(X)", "T(a)", 0, "undecided-target"),
    "a keyword of SQL": ("1: O(Order) -> T(Order) ^2" + PRIOR, "T(a)", 0.4, "linqs-differs"),
    "two filters": ("S(X, +Y) = 0.6 . {Y: O(Y)} {Y: P(Y)}\n1: !S(X, Y) ^2", "S(a, b)", 0.6, "linqs-differs"),
    "a repeated rule": ("1: O(X) -> T(X) ^2\n5: O(X) -> T(X) ^2" + PRIOR, "T(a)", 0.4, "duplicate-rule"),
    "a repeated literal": ("1: O(X) & O(X) -> T(X) ^2" + PRIOR, "T(a)", 0.4, "linqs-differs"),
    "a repeated term": ("2 T(X) - T(X) >= 0.8 ." + PRIOR, "T(a)", 0.8, "linqs-differs"),
    "a mean of observations": ("T(X) = R(X, +Y) / |Y| .", "T(a)", 0.6, "linqs-differs"),
}
# The type of a column, its constant, and how a rule spells that.
CONSTANTS = {
    "an integer id": ("UniqueIntID", "9", "09"),
    "a text": ("String", "a", "a"),
    "a long integer": ("Long", "9007199254740993", "9007199254740993"),
    "a backslash": ("UniqueStringID", r"a\nb", r"a\\nb"),
}


def assert_found(model, code, words=""):
    findings = psl_lsp.check(model)
    assert [found for found in findings if found.code == code and words in found.message], findings


@pytest.mark.parametrize(("rules", "code", "words"), RULES.values(), ids=RULES)
def test_rules_get_a_finding(tmp_path, rules, code, words):
    assert_found(write_model(tmp_path, rules, OBSERVED, TARGETS), code, words)


@pytest.mark.parametrize(("files", "code", "words"), FILES.values(), ids=FILES)
def test_files_get_a_finding(tmp_path, files, code, words):
    assert_found(write_files(tmp_path, f"1: O(X) -> T(X)\n{DATA_FILE}{files}"), code, words)


@pytest.mark.parametrize(("rules", "atom", "belief", "code"), RESULTS.values(), ids=RESULTS)
def test_rules_mean_what_they_say(tmp_path, rules, atom, belief, code):
    model = write_model(tmp_path, rules, OBSERVED, TARGETS)
    assert psl_lsp.infer(model).value(atom) == pytest.approx(belief, abs=1e-4)
    assert_found(model, code)


@pytest.mark.parametrize(("column", "constant", "spelling"), CONSTANTS.values(), ids=CONSTANTS)
def test_a_compared_constant_is_found(tmp_path, column, constant, spelling):
    predicates = {"T": {"types": [column], "targets": [[constant], ["10"]]}}
    config = {"rules": [f"T(X) + (X == '{spelling}') = 0.5 .", PRIOR], "predicates": predicates}
    model = write_files(tmp_path, f"//- model.json\n{json.dumps(config)}")
    assert psl_lsp.infer(model).beliefs("T") == pytest.approx({(constant,): 0.5, ("10",): 0}, abs=1e-4)
    assert_found(model, "linqs-differs")


def test_17_and_150_a_ground_rule_shows_its_values_their_rows_and_its_arithmetic(tmp_path):
    result = psl_lsp.infer(write_model(tmp_path, "1: O(X) & P(X) -> T(X) ^2" + PRIOR, OBSERVED, TARGETS))
    ground = result.explain("T(b)").up.groups[0].reasons[0].ground
    assert plain(ground.raw) == 'O("b") [0.4] & P("b") [1] -> T("b") [0.2]'
    assert "max(0, 0.4 + 1 − 1) = 0.4" in ground.arithmetic
    assert [atom.place.line for atom in ground.atoms] == [2, 1, 2]


def test_132_a_tie_has_one_result_and_is_called_undecided(tmp_path):
    for seed in range(3):
        rows = "; ".join(random.Random(seed).sample("abcd", 4))
        result = psl_lsp.infer(write_model(tmp_path / str(seed), "T(+X) = 1 .", targets={"T/1": rows}))
        assert list(result.beliefs("T").values()) == pytest.approx([0.25] * 4)
        assert len(result.undecided()) == 4


def test_343_no_java_is_needed(tmp_path):
    model = write_model(tmp_path, "T(X) = 0.5 .", targets={"T/1": "a"})
    script = f"import sys, psl_lsp; print(psl_lsp.infer({str(model)!r}).status, 'jpype' in sys.modules)"
    result = subprocess.run([sys.executable, "-c", script], env=os.environ | {"PATH": ""}, capture_output=True)
    assert result.stdout.split() == [b"optimal", b"False"]
