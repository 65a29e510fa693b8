"""Whatever passes the blocking checks can be grounded, and every fix of a random rule works."""

import pytest

from psl_lsp.lint.check import checks_of
from psl_lsp.lint.data_stage import ground_sound_rules
from psl_lsp.lint.text_stage import check_text
from psl_lsp.model.data import load_facts
from psl_lsp.model.loading import load_model
from tests.fixtures import write_model
from tests.lint.harness import check_fixes, findings
from tests.lint.wild_rules import OBSERVED, TARGETS, WildRules


@pytest.mark.parametrize("integers", ["false", "true"])
def test_sound_rules_ground(integers, tmp_path):
    wild = WildRules(integers)
    rules = "".join(f"{wild.rule()}\n" for _ in range(700))
    model = load_model(write_model(tmp_path, rules, OBSERVED, TARGETS, {"runtime.db.intids": integers}))
    sound, found = check_text(model)
    grounded = ground_sound_rules(sound, load_facts(model))
    assert len(grounded.grounding.rules) == len(sound.distinct) > 200
    # `bad-type` is about comments, which these rules do not have.
    blocking = {check.code for check in checks_of("rules") if check.severity == "error"} - {"bad-type"}
    assert blocking - {finding.code for finding in found} == ({"mistyped-constant"} if integers == "false" else set())


def test_fixes_of_random_rules(tmp_path):
    wild = WildRules(0)
    for number in range(50):
        path = write_model(tmp_path / str(number), f"{wild.rule()}\n", OBSERVED, TARGETS)
        check_fixes(path, findings(path))
