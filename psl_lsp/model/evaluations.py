"""The `evaluations` of a predicate, and the options that tune them."""

import re
from collections.abc import Iterator

from psl_lsp.diagnostics import UsageError, listed, shortened
from psl_lsp.model.config import Evaluation, Family
from psl_lsp.model.markup.nodes import Mapping, Node, Tree
from psl_lsp.model.markup.shapes import fields_of, flag_of, items_of, scalar_of
from psl_lsp.model.options import read_options

EVALUATORS: dict[Family, str] = {
    "discrete": "DiscreteEvaluator",
    "continuous": "ContinuousEvaluator",
    "categorical": "CategoricalEvaluator",
    "ranking": "AUCEvaluator",
}
_EXPECTED = listed([f"`{name}`" for name in EVALUATORS.values()], "or")

# PSL 2.2 had another name for one of them.
_FAMILIES: dict[str, Family] = {"RankingEvaluator": "ranking", **{name: kind for kind, name in EVALUATORS.items()}}


def evaluation_named(evaluator: str) -> Evaluation:
    if (family := _family_of(evaluator)) is None:
        raise UsageError(f"psl-lsp has no `{evaluator}`. Expected {_EXPECTED}.")
    return Evaluation(family)


def read_evaluations(tree: Tree, node: Node | None, arity: int) -> Iterator[Evaluation]:
    for item in items_of(tree, node, "a list of evaluators"):
        is_bare = not isinstance(item, Mapping)
        fields = {"evaluator": item} if is_bare else fields_of(tree, item, ("evaluator", "options", "primary"))
        name = scalar_of(tree, fields.get("evaluator", item), "the name of an evaluator, or a mapping with `evaluator`")
        options = {option.name: option.value for option in read_options(tree, fields.get("options"), "all")}
        if name is None:
            continue
        if (family := _family_of(name.text)) is None:
            message = f"psl-lsp has no `{shortened(name.text)}`, and passes it over. Expected {_EXPECTED}."
            tree.report("bad-config", "warning", name, message)
        elif category_columns(options.get("categoricalevaluator.categoryindexes", "-1"), arity) is None:
            tree.error(item, f"Category indexes count from 0, and this predicate's last is {arity - 1}.")
        else:
            yield Evaluation(family, tuple(options.items()), bool(flag_of(tree, fields.get("primary"))))


def category_columns(indexes: str, arity: int) -> set[int] | None:
    """Indexes have colons between them, and negative ones count from the end. None if one is out of range."""
    numbers = [int(index) for index in re.findall("-?[0-9]{1,9}", indexes)]
    return {number % arity for number in numbers} if all(-arity <= number < arity for number in numbers) else None


def _family_of(evaluator: str) -> Family | None:
    """A class is named with or without its package."""
    return _FAMILIES.get(evaluator.rpartition(".")[2])
