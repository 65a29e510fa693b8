"""Rules that LINQS misreads. The last test holds the claims and the rewrites against LINQS itself."""

import json
import shutil
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest

from psl_lsp.lint.data_stage import ground_sound_rules
from psl_lsp.lint.text_stage import check_text
from psl_lsp.model.data import load_facts
from psl_lsp.model.loading import load_model
from tests.fixtures import write_model
from tests.lint.harness import check
from tests.lint.wild_rules import OBSERVED, TARGETS

# The rule, with its finding between « and »; words of the message; and the rewrite.
MISREAD = [
    ("1: «1 - 2 * T(X)» <= 0.3", "as `(1 - 2) * T(X)`", "1: 1 - (2 * T(X)) <= 0.3"),
    ("1: «1 + 2 T(X)» <= 1.5", "as `(1 + 2) T(X)`", "1: 1 + (2 T(X)) <= 1.5"),
    ("1: «T(X) / 2 + 1» <= 1.2", "as `T(X) / (2 + 1)`", "1: (T(X) / 2) + 1 <= 1.2"),
    ("1: «T(X) - 0.2 - 0.1» <= 0", "as `T(X) - (0.2 - 0.1)`", "1: T(X) - (0.2 + 0.1) <= 0"),
    ("1: «S(X, +Y) / |Y| + 0.5» = 1", "as `S(X, +Y) / (|Y| + 0.5)`", "1: (S(X, +Y) / |Y|) + 0.5 = 1"),
    ("1: «T(X) / 2 - 1 + 3» - 2 O(X) = 1", "", "1: (T(X) / 2) - (1 - 3) - (2 O(X)) = 1"),
    ("1: «T(X) / 2 / 3» <= 0.1", "as `T(X) / (2 / 3)`", "1: 1 / 2 / 3 * T(X) <= 0.1"),
    ("«2 T(X) <= 1».", "concludes that this always holds", "T(X) <= 0.5 ."),
    ("1: «-2 T(X) >= -1» ^2", "Divide both sides by 2", "4: T(X) <= 0.5 ^2"),
    ("1: «4 T(X) = 3»", "drops half of it", "4: T(X) = 0.75"),
    ("1: «2 T(X) - T(X) >= 0.8»", "crashes", "1: T(X) >= 0.8"),
    ("1: O(X) & «O(X)» -> T(X)", "crashes", "1: O(X) -> T(X)"),
    ("1: O(X) -> T(X) | «T(X)» | T(X)", "crashes", "1: O(X) -> T(X)"),
    ("1: «T(X) -> !T(X)»", "crashes", "1: !T(X)"),
    ("1: R(«Order», X) -> S(Order, X)", "keyword of SQL", "1: R(OrderId, X) -> S(OrderId, X)"),
    ("1: S(X, +Y) = 1 {Y: O(Y)} «{Y: !R(X, Y)}»", "only the last filter", "1: S(X, +Y) = 1 {Y: O(Y) & !R(X, Y)}"),
    (
        "1: S(X, +Y) = 1 {Y: O(Y) «|» R(X, Y)}",
        "a rule of each alternative",
        "1: (S(X, +Y) + S(X, +Y2)) = 1 {Y: O(Y)} {Y2: !O(Y2) & R(X, Y2)}",
    ),
    (
        "1: T(+Y) / |Y| = 0.5 {Y: Y == '10' «|» O(Y)}",
        "",
        "1: ((T(+Y) / (|Y| + |Y2|)) + (T(+Y2) / (|Y| + |Y2|))) = 0.5 {Y: (Y == '10')} {Y2: !(Y2 == '10') & O(Y2)}",
    ),
    ("""1: R(X, Y) & (Y == «"it's"») -> T(X)""", "apostrophe", """1: R(X, "it's") -> T(X)"""),
    ("1:«\xa0»!T(X)", "(no-break space)", "1: !T(X)"),
    ("1: T(X) / «0.0001» <= 0.5", "for zero", None),
    ("«1e39»: !T(X)", "as infinity", None),
    (r"1: K('a«\\n»b') & O(X) -> T(X)", "a backslash and a line break", None),
    ("1: I(X) & J(Y) & («X == '1'») -> !J(Y)", "a number with a text", "1: I('1') & J(Y) -> !J(Y)"),
    ("1: I(X) & !(«X == '1'») -> J(X)", "", "1: I(X) & (X != '1') -> J(X)"),
    ("1: I(X) -> J(X) | («X == '1'»)", "", "1: I(X) -> J(X) | !(X != '1')"),
    ("1: I(X) & («'1' % X») -> J(X)", "", None),
    ("1: J(+X) <= 0.5 {X: «X != '1'»}", "", None),
    ("1: J(X) + («X != '1'») <= 0.5", "and crashes", None),
    ("1: J(X) + («X % '3'») <= 0.5", "and crashes", None),
    ("1: J(X) + («X == '1'») <= 0.5", "never finds them equal", None),
    ("1: I(X) -> T(«X»)", "a `UniqueIntID` in argument 1 of `I`, but a `UniqueStringID`", None),
    ("1: N(A) & O(X) & («A != 'b'») -> T(X)", "compares only ids", None),
    ("1: I(X) & O(Y) & («X == Y») -> T(Y)", "cannot compare", None),
]
READ_ALIKE = [
    "1: 1 - T(X) <= 0.3",
    "1: T(X) / 2 + 3 * O(X) <= 2",
    "1: T(X) + 0.2 - 0.1 <= 0.5",
    "1: 1 - 0.3 + T(X) <= 1",
    "1: (1 - 2) * T(X) <= 1 - 2 * 0.8",
    "1: 2 T(X) <= 0.5",
    "2 T(X) = 1 .",
    "1: 2 T(X) + (X != '1') <= 1",
    "1: T(X) + T(X) + O(X) >= 1",
    "1: R(X, Y) & O(X) & O(X) -> T(X)",
    "1: R(Key, Value) -> S(Key, Value)",
    "1: I(X) & (X != '1') & (X % '3') -> J(X)",
    r"""1: K('a\\b') & R(X, "it's") -> T(X)  // a""" + "\xa0",
]
TYPED = {
    "I": {"types": ["UniqueIntID"], "observations": [["1"], ["2"]]},
    "J": {"types": ["UniqueIntID"], "targets": [["1"], ["2"], ["10"]]},
    "N": {"types": ["String"], "observations": [["a"]]},
    "K/1": {"observations": [["a\\nb"], ["a\\b"]]},
}
CONFIG = "//- model.json\n" + json.dumps({"predicates": TYPED | {name: {} for name in OBSERVED | TARGETS}})

GROUND_EACH = """
import json, pathlib, sys
from pslpython.runtime import ground

folder, results = pathlib.Path(sys.argv[1]), []
config = json.loads((folder / "config.json").read_text())
for rule in json.load(sys.stdin):
    (folder / "model.psl").write_text(rule, encoding="utf-8")
    try:
        results.append(ground(config, str(folder), ["-XX:TieredStopAtLevel=1"]))
    except Exception:
        results.append(None)
(folder / "results.txt").write_text(json.dumps(results))
"""


def unmarked(rule):
    return rule.replace("«", "").replace("»", "")


@pytest.mark.parametrize(("rule", "words", "rewritten"), MISREAD)
def test_misread_rules(rule, words, rewritten):
    start, end = rule.index("«"), rule.index("»") - 1
    fixture = f"{unmarked(rule)}\n{' ' * start}{'^' * (end - start)} linqs-differs: {words}\n{CONFIG}"
    [found] = check(fixture, only="linqs-differs", fixed=rewritten and rewritten + "\n")
    assert [fix.safe for fix in found.fixes] == [True] * bool(rewritten)


@pytest.mark.parametrize("rule", READ_ALIKE)
def test_rules_that_both_read_alike(rule):
    check(f"{rule}\n{CONFIG}", only="linqs-differs")


def test_a_weighted_rule_runs_on_into_a_constraint():
    check(
        """
        1: T(X) = 0.5  // half
        S(X, X) - 0.5 <= O(X) .
        ^^^^^^^ linqs-differs: LINQS takes `S(X, X)` for the end of the rule before.
        1: T(X) = 0.4
        S(X, X) + O(X) <= 1 .
        """,
        fixed="1: T(X) = 0.5 ^1  // half\nS(X, X) - 0.5 <= O(X) .\n1: T(X) = 0.4\nS(X, X) + O(X) <= 1 .\n",
    )


def test_sums_are_judged_by_the_rules_where_there_is_no_data():
    check(
        """
        1: S(X, Z) = S(X, +Y) / |Y|
                     ^^^^^^^^ linqs-differs: `S(X, +Y)` includes `S(X, Z)`
        1: S(X, Z) = S(X, +Y) / |Y| {Y: Y != Z}
        S(X, Z) <= S(X, +Y) / |Y| .
        """
    )
    check(
        """
        1: R(X, +Y) / |Y| = T(X)
                      ^^^ linqs-differs: LINQS would also count the unlisted ones
        //- model.json
        {"predicates": {"R/2": {"observations": ["absent.txt"]}, "T/1": {"targets": [["a"]]}}}
        """,
        only="linqs-differs",
        fixed="1: R(X, +Y) / |Y| = T(X) {Y: R(X, Y)}\n",
    )


def test_byte_order_mark():
    check("\ufeff1: !T(X)\n^^^^^^^^ linqs-differs: byte-order mark\n")


def test_weights_that_are_all_zero():
    check("0: !T(X)\n^ linqs-differs: make each of them 1\n", only="linqs-differs")
    check("0: !T(X)\n", {}, {"T/1": "a"}, options={"inference.normalize": False}, only="linqs-differs")


def test_a_rewrite_is_unsafe_if_it_could_make_a_duplicate():
    [found] = check("1: 2 T(X) <= 1\n   ^^^^^^^^^^^ linqs-differs\n1: T(X) <= 0.5\n", only="linqs-differs")
    assert not found.fixes[0].safe


@pytest.mark.skipif(not shutil.which("java") or not find_spec("pslpython"), reason="LINQS needs Java and pslpython")
def test_claims_and_rewrites_hold_for_linqs(tmp_path):
    path = write_model(tmp_path, "1: !T(X)", OBSERVED, TARGETS, {"runtime.log.level": "OFF"})
    config = json.loads((tmp_path / "config.json").read_text())
    config["predicates"] |= TYPED
    (tmp_path / "config.json").write_text(json.dumps(config))
    misread = [unmarked(rule) for rule, _, _ in MISREAD]
    rewrites = {unmarked(rule): rewritten for rule, _, rewritten in MISREAD if rewritten}
    rules = [*misread, *rewrites.values(), *READ_ALIKE]
    command = [sys.executable, "-c", GROUND_EACH, tmp_path]
    subprocess.run(command, input=json.dumps(rules), text=True, capture_output=True, check=True, timeout=120)
    theirs = dict(zip(rules, map(linqs_costs, json.loads((tmp_path / "results.txt").read_text())), strict=True))
    ours = {rule: our_costs(path, rule) for rule in rules}
    assert [rule for rule in rules if not alike(ours[rule], theirs[rule])] == misread
    weighted = {old: new for old, new in rewrites.items() if not old.endswith((".", "^2"))}
    assert [old for old, new in weighted.items() if not alike(ours[old], ours[new])] == []


def beliefs(predicate, arguments):
    """Fifty values of one target."""
    return np.random.default_rng(list(f"{predicate.upper()}{[*map(str, arguments)]}".encode())).random(50)


def our_costs(path, rule):
    path.write_text(rule, encoding="utf-8")
    model = load_model(path)
    facts = load_facts(model)
    problem = ground_sound_rules(check_text(model)[0], facts).grounding.problem
    values = np.array(
        [beliefs(facts.table_of(atom).predicate.name, facts.arguments_of(atom)) for atom in facts.target_atoms]
    )
    costs = np.zeros(50)
    for row, (start, end) in enumerate(zip(problem.row_starts, problem.row_starts[1:], strict=False)):
        excess = problem.coefficients[start:end] @ values[problem.atoms[start:end]] + problem.constants[row]
        distance = np.abs(excess) if problem.equality[row] else np.maximum(excess, 0)
        costs += distance * (problem.weights[row] if np.isfinite(problem.weights[row]) else 1)
    return costs


def linqs_costs(grounding):
    if grounding is None:
        return np.full(50, np.nan)
    costs = np.zeros(50)
    for rule in grounding["groundRules"]:
        atoms = (grounding["atoms"][str(number)] for number in rule["atoms"])
        values = [
            atom["value"] * (atom["predicate"][0] != "#")
            if atom["observed"]
            else beliefs(atom["predicate"], atom["arguments"])
            for atom in atoms
        ]
        terms = list(zip(rule["coefficients"], values, strict=True))
        if rule["operator"] == "|":
            excess = 1 - sum(value if sign > 0 else 1 - value for sign, value in terms)
        else:
            excess = (sum(factor * value for factor, value in terms) - rule["constant"]) * (-1) ** (
                rule["operator"] == ">="
            )
        costs += (np.abs(excess) if rule["operator"] == "=" else np.maximum(excess, 0)) * abs(float(rule["weight"]))
    return costs


def alike(first, second):
    """Groundings without a target add a constant."""
    with np.errstate(invalid="ignore"):
        return np.allclose(first - first[0], second - second[0], atol=1e-4)
