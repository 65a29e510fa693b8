"""The codes that exist. They are the names of the checks' modules, so listing them imports no check."""

from collections import defaultdict
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import get_args

from psl_lsp.lint.check import Stage, checks_of
from psl_lsp.spelling import nearest

# Of what the readers report, these need the data files to be read.
_FROM_DATA_FILES = {
    "bad-data-row",
    "bad-type",
    "duplicate-row",
    "observed-target",
    "truth-without-target",
    "unreadable-file",
}
# These look at the model, but find as much in a rule file without a config.
_FROM_RULES_ALONE = {
    "conjunction-in-head",
    "disjunction-in-body",
    "duplicate-rule",
    "equivalent-rule",
    "unbound-variable",
    "zero-weight",
}


@cache
def stages_by_code() -> dict[str, list[Stage]]:
    """Each code, in alphabetical order, with the stages that have a module for it."""
    stages = defaultdict(list)
    for stage in get_args(Stage):
        for module in iter_modules(import_module(f"psl_lsp.lint.{stage}").__path__):
            stages[module.name.replace("_", "-")].append(stage)
    return dict(sorted(stages.items()))


def needs_data(code: str) -> bool:
    """Whether some of its findings come only from the data."""
    return code in _FROM_DATA_FILES or "data" in stages_by_code()[code]


def needs_config(code: str) -> bool:
    """Whether some of its findings in a rule may depend on the config."""
    checks = (check for check in checks_of("rules") if check.code == code and code not in _FROM_RULES_ALONE)
    return any(check.statement_functions or check.model_functions for check in checks)


def no_such_code(word: str) -> str:
    """The message for a word that should have been a code."""
    meant = nearest(word, stages_by_code())
    return f"Unknown code `{word}`. " + (f"Did you mean `{meant}`?" if meant else "`psl-lsp rule` lists the codes.")
