"""From rules and facts to a problem, by joins over arrays: `size_rules` plans them, and `ground` runs them."""

from psl_lsp.engine.grounding.ground_rules import GroundRule, GroundTerm, ground_rule
from psl_lsp.engine.grounding.grounding import GroundedRule, Grounding, SizedRules, ground, size_rules
from psl_lsp.engine.grounding.sizes import Size

__all__ = [
    "GroundRule",
    "GroundTerm",
    "GroundedRule",
    "Grounding",
    "Size",
    "SizedRules",
    "ground",
    "ground_rule",
    "size_rules",
]
