"""Which atoms of a model are compared with the truth, and by which metrics."""

from dataclasses import dataclass

import numpy as np

from psl_lsp.arrays import Floats, Ints
from psl_lsp.diagnostics import UsageError, listed
from psl_lsp.engine import metrics
from psl_lsp.engine.metrics import FAMILY_OF, LOWER_IS_BETTER, METRICS, Scores
from psl_lsp.model.config import Evaluation, Family
from psl_lsp.model.evaluations import EVALUATORS, category_columns
from psl_lsp.model.facts import Facts, Table
from psl_lsp.model.markup.shapes import as_flag
from psl_lsp.model.model import Model

# As in the output files, so that no threshold or tie depends on the solver's last digits.
_DIGITS = 9


@dataclass(frozen=True, eq=False)
class Scorer:
    """One family of metrics on one predicate. It holds no text of the model, so it is cheap to send elsewhere.

    Of the compared atoms, `targets` has the target numbers, and `observed` the values of those that are no targets.
    `left_out` are the truth values of the other atoms.
    """

    predicate: str
    family: Family
    representative: str
    threshold: float
    targets: Ints
    observed: Floats
    truth: Floats
    groups: Ints
    left_out: Floats

    def __call__(self, beliefs: Floats) -> Scores:
        values = np.where(self.targets < 0, self.observed, beliefs[self.targets].round(_DIGITS))
        match self.family:
            case "discrete":
                return metrics.discrete(values, self.truth, self.threshold)
            case "continuous":
                return metrics.continuous(values, self.truth)
            case "categorical":
                return metrics.categorical(values, self.truth, self.groups, self.left_out)
            case "ranking":
                return metrics.ranking(values, self.truth, self.threshold)
            case "weighted":
                return metrics.weighted(values, self.truth, self.threshold, self.left_out)


@dataclass(frozen=True, eq=False)
class Criterion:
    """One metric, as its mean over some predicates."""

    metric: str
    scorers: list[Scorer]

    def __call__(self, beliefs: Floats) -> float:
        return sum(scorer(beliefs)[self.metric] for scorer in self.scorers) / len(self.scorers)

    def merit(self, score: float) -> float:
        """The higher the better."""
        return -score if self.metric in LOWER_IS_BETTER else score


def labelled_tables(facts: Facts) -> list[Table]:
    """Those in which a target has a truth value."""
    return [table for table in facts.tables.values() if table.is_open and (table.truth[table.is_target] >= 0).any()]


def all_scores(model: Model, facts: Facts, beliefs: Floats) -> dict[str, Scores]:
    """Every metric of each predicate. Only the config can tell that a predicate is categorical."""
    scores: dict[str, Scores] = {}
    for table in labelled_tables(facts):
        found = scores[table.predicate.name] = {}
        for family in METRICS:
            evaluation = _evaluation(table, family)
            if family != "categorical" or evaluation in table.predicate.evaluations:
                found |= scorer_of(model, facts, table, evaluation)(beliefs)
    return scores


def criterion_of(model: Model, facts: Facts, metric: str | None = None) -> Criterion:
    """The config's primary evaluation, or else its first, gives the predicate and the default metric."""
    labelled = {table.predicate.key: table for table in labelled_tables(facts)}
    if not labelled:
        stray = (found.message for found in facts.diagnostics if found.code == "truth-without-target")
        cause = next(stray, "List some under `truth`.")
        raise UsageError(f"No target of the `{model.split}` split has a truth value. {cause}")
    if metric is not None and metric not in FAMILY_OF:
        raise UsageError(f"`{metric}` is no metric. Expected {listed([f'`{name}`' for name in FAMILY_OF], 'or')}.")
    tables = [labelled[key] for key in model.predicates if key in labelled]
    asked = [(table, evaluation) for table in tables for evaluation in table.predicate.evaluations]
    if asked:
        table, primary = max(asked, key=lambda pair: pair[1].primary)
        if metric is None:
            scorer = scorer_of(model, facts, table, primary)
            return Criterion(scorer.representative, [scorer])
        tables = [table]
    metric = metric or "mse"
    return Criterion(
        metric, [scorer_of(model, facts, table, _evaluation(table, FAMILY_OF[metric])) for table in tables]
    )


def scorer_of(model: Model, facts: Facts, table: Table, evaluation: Evaluation) -> Scorer:
    family = evaluation.family

    def option(name: str, default: str) -> str:
        common = model.config and model.config.option(name, model.split)
        return dict(evaluation.options).get(name, common.value if common else default)

    prefix = EVALUATORS.get(family, EVALUATORS["discrete"]).lower()
    threshold = float(option(f"{prefix}.threshold", "0.5"))
    representative = option(f"{prefix}.representative", "").lower().removeprefix("positive_")
    has_truth = ~np.isnan(table.truth)
    # A gold standard lists the true atoms alone.
    is_gold = family == "weighted" and not (table.truth < threshold).any()
    is_closed = family == "categorical" or is_gold or bool(as_flag(option("eval.closetruth", "no")))
    compared = table.is_target & (has_truth | is_closed)
    if as_flag(option("eval.includeobs", "no")):
        compared |= ~table.is_target & (has_truth | (family == "categorical"))
    rows = np.flatnonzero(compared)
    if family == "ranking":
        rows = rows[_order_of_arguments(facts, table, rows)]
    groups = np.empty(0, np.intp)
    if family == "categorical":
        groups = _groups(table, rows, option(f"{prefix}.categoryindexes", "-1"))
    left_out = table.truth[has_truth & ~compared & (family == "categorical")]
    return Scorer(
        table.predicate.name,
        family,
        representative if representative in METRICS[family] else METRICS[family][0],
        threshold,
        facts.target_numbers[table.first_atom + rows],
        table.values[rows],
        np.nan_to_num(table.truth[rows]),
        groups,
        np.append(left_out, table.unlisted_truth),
    )


def _evaluation(table: Table, family: Family) -> Evaluation:
    asked = [evaluation for evaluation in table.predicate.evaluations if evaluation.family == family]
    return max(asked, key=lambda evaluation: evaluation.primary, default=Evaluation(family))


def _order_of_arguments(facts: Facts, table: Table, rows: Ints) -> Ints:
    """LINQS ranks ties by their arguments, with numbers in the order of their values."""
    kinds = table.predicate.types
    if set(kinds) <= {"UniqueStringID", "String"}:
        return np.arange(len(rows))
    keys = [
        codes if "String" in kind else np.array([float(facts.constants[code]) for code in codes.tolist()])
        for kind, codes in zip(kinds, table.arguments[rows].T, strict=True)
    ]
    return np.lexsort(keys[::-1])


def _groups(table: Table, rows: Ints, indexes: str) -> Ints:
    """Atoms that differ only in their category are rivals."""
    columns = category_columns(indexes, table.predicate.arity)
    if columns is None:
        raise UsageError(f"`{table.predicate.name}` has no argument with the category index {indexes}.")
    bases = table.arguments[rows]
    bases[:, sorted(columns)] = 0
    return np.unique(bases, axis=0, return_inverse=True)[1].ravel()
