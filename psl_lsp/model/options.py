"""The options of LINQS that bear on the result. The others tune its solvers and logs, and are passed over."""

import math
import re
from collections.abc import Iterator

from psl_lsp.diagnostics import Diagnostic, shortened
from psl_lsp.model.config import ArgumentType, Config, Option, Split
from psl_lsp.model.markup.nodes import Node, Scalar, Tree
from psl_lsp.model.markup.shapes import as_flag, entries_of, flag_of, respelling, scalar_of
from psl_lsp.model.model import EngineOptions
from psl_lsp.source import Location
from psl_lsp.spelling import nearest

# Our own option, which LINQS ignores: solve a model of any size as exactly as a small one.
EXACT = "psl-lsp.exact"

_MULTIPLIER = "inference.relax.multiplier"
_PATHS = (
    "runtime.inference.output.groundrules.path",
    "runtime.inference.output.results.dir",
    "runtime.learn.output.model.path",
)
_FRACTION = (r"0*(?:1(?:\.0*)?|0\.?[0-9]*|\.[0-9]+)", "a number from 0 to 1")
_FORMATS = {
    "aucevaluator.representative": ("(?i)auroc|(?:positive|negative)_auprc", "`AUROC`, or an `AUPRC` with its class"),
    "aucevaluator.threshold": _FRACTION,
    "categoricalevaluator.categoryindexes": ("-?[0-9]{1,9}(?::-?[0-9]{1,9})*", "indexes with colons between them"),
    "continuousevaluator.representative": ("(?i)mae|r?mse", "`MAE` or `MSE`"),
    "discreteevaluator.representative": (
        "(?i)f1|accuracy|(?:positive|negative)_(?:precision|recall)",
        "`F1`, `ACCURACY`, or a name such as `POSITIVE_RECALL`",
    ),
    "discreteevaluator.threshold": _FRACTION,
    "gradientdescent.numsteps": ("[0-9]{1,9}", "a whole number"),
    "random.seed": ("-?[0-9]{1,19}", "a whole number"),
}
_FLAG_DEFAULTS = {
    "eval.closetruth": False,
    "eval.includeobs": False,
    "inference.relax": False,
    "inference.relax.squared": True,
    "inference.skip": False,
    "pam.throw": True,
    "runtime.db.intids": False,
    "runtime.inference": True,
    "runtime.inference.clearrules": False,
    "runtime.inference.output.groundrules": False,
    "runtime.inference.output.results": True,
    "runtime.learn": False,
    "runtime.output.atoms.all": False,
    "runtime.validation": True,
    EXACT: False,
}


def read_options(tree: Tree, node: Node | None, split: Split) -> Iterator[Option]:
    for key, entry in entries_of(tree, node, "a mapping of option names to values"):
        value = scalar_of(tree, entry, "a text, a number, `true` or `false`")
        if value and _is_valid(tree, key, value):
            yield Option(split, key.text, value.text, tree.locate(key))


def default_type(config: Config) -> ArgumentType:
    return "UniqueIntID" if is_on(config, "runtime.db.intids", "all") else "UniqueStringID"


def engine_options(config: Config, split: Split) -> EngineOptions:
    multiplier = config.option(_MULTIPLIER, split)
    return EngineOptions(
        relax=is_on(config, "inference.relax", split),
        relax_multiplier=float(multiplier.value) if multiplier else EngineOptions.relax_multiplier,
        relax_squared=is_on(config, "inference.relax.squared", split),
        drop_missing_targets=not is_on(config, "pam.throw", split),
        exact=is_on(config, EXACT, split),
    )


def inference_findings(config: Config) -> Iterator[Diagnostic]:
    """Where a run of LINQS on this config would do something other than infer with the weights as written."""
    if (skip := config.option("inference.skip", "infer")) and as_flag(skip.value):
        message = "`inference.skip` makes LINQS put out its starting values unsolved. psl-lsp always solves."
        yield Diagnostic("unsupported-feature", "warning", message, skip.location)
    if learning := _cause_of_learning(config):
        message = "LINQS would learn new weights from this config. Inference here uses the weights as written."
        yield Diagnostic("unlearned-weights", "hint", message, learning)


def is_on(config: Config, name: str, split: Split) -> bool:
    option = config.option(name, split)
    return bool(as_flag(option.value)) if option else _FLAG_DEFAULTS[name]


def _cause_of_learning(config: Config) -> Location | None:
    if option := config.option("runtime.learn", "all"):
        return option.location if as_flag(option.value) else None
    return config.first_use_of.get("learn")


def _is_valid(tree: Tree, key: Scalar, value: Scalar) -> bool:
    if key.text in _FLAG_DEFAULTS:
        return flag_of(tree, value) is not None
    if key.text in _FORMATS:
        pattern, expected = _FORMATS[key.text]
        if not (valid := re.fullmatch(pattern, value.text) is not None):
            tree.error(value, f"Expected {expected}.")
        return valid
    if key.text == _MULTIPLIER:
        if not (valid := _is_positive(value.text)):
            tree.error(value, "Expected a number above 0.")
        return valid
    if key.text not in _PATHS and (meant := nearest(key.text, [_MULTIPLIER, *_FLAG_DEFAULTS, *_PATHS], likeness=0.88)):
        message = f"`{shortened(key.text)}` is no option, and has no effect. Did you mean `{meant}`?"
        tree.report("bad-config", "warning", key, message, respelling(tree, key, meant))
    return True


def _is_positive(text: str) -> bool:
    try:
        return 0 < float(text) < math.inf
    except ValueError:
        return False
