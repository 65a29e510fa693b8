"""How well beliefs agree with the truth. Where LINQS has a metric, the edge cases are settled as they are there."""

import numpy as np

from psl_lsp.arrays import Flags, Floats, Ints
from psl_lsp.model.config import Family

Scores = dict[str, float]

# The first of each family represents it, unless an option names another.
METRICS: dict[Family, tuple[str, ...]] = {
    "discrete": ("f1", "accuracy", "precision", "recall", "negative_precision", "negative_recall"),
    "continuous": ("mse", "mae", "rmse"),
    "categorical": ("categorical_accuracy",),
    "ranking": ("auroc", "auprc", "negative_auprc"),
    "weighted": ("weighted_precision", "weighted_recall", "true_belief", "false_belief", "top_false_belief"),
}
FAMILY_OF = {metric: family for family, metrics in METRICS.items() for metric in metrics}
HEADLINES = ("categorical_accuracy", "f1", "accuracy", "auroc", "mse", "weighted_precision", "weighted_recall")
LOWER_IS_BETTER = frozenset({"mse", "mae", "rmse", "false_belief", "top_false_belief"})


def discrete(beliefs: Floats, truth: Floats, threshold: float) -> Scores:
    cells = np.bincount(2 * (truth >= threshold) + (beliefs >= threshold), minlength=4)
    rejections, false_alarms, misses, hits = cells.tolist()
    return {
        "f1": _share(2 * hits, 2 * hits + false_alarms + misses),
        "accuracy": _share(hits + rejections, len(truth)),
        "precision": _share(hits, hits + false_alarms),
        "recall": _share(hits, hits + misses),
        "negative_precision": _share(rejections, rejections + misses),
        "negative_recall": _share(rejections, rejections + false_alarms),
    }


def continuous(beliefs: Floats, truth: Floats) -> Scores:
    errors = np.abs(beliefs - truth)
    mse = _mean(errors**2)
    return {"mse": mse, "mae": _mean(errors), "rmse": mse**0.5}


def categorical(beliefs: Floats, truth: Floats, groups: Ints, left_out: Floats) -> Scores:
    """The share of true atoms that lead their group. Atoms that tie share the lead. True ones `left_out` are misses."""
    tops = np.zeros(groups.max(initial=0) + 1)
    np.maximum.at(tops, groups, beliefs)
    leads = beliefs == tops[groups]
    hits = (leads / np.bincount(groups, leads)[groups])[truth == 1].sum()
    return {"categorical_accuracy": _share(hits, (truth == 1).sum() + (left_out == 1).sum())}


def ranking(beliefs: Floats, truth: Floats, threshold: float) -> Scores:
    """Atoms with equal beliefs are ranked in the order in which they are given."""
    positive = truth[np.argsort(-beliefs, kind="stable")] > threshold
    positives, negatives = int(positive.sum()), int((~positive).sum())
    ordered_pairs = np.cumsum(positive)[~positive].sum()
    return {
        "auroc": _share(ordered_pairs, positives * negatives) if negatives else float(positives > 0),
        "auprc": _area_under_precision(positive, int((truth >= threshold).sum())),
        "negative_auprc": _area_under_precision(~positive, int((truth < threshold).sum())),
    }


def weighted(beliefs: Floats, truth: Floats, threshold: float, left_out: Floats) -> Scores:
    """Each atom counts by its belief, as in section 5.2.1 of the SoInEn thesis. True ones `left_out` count as 0."""
    true, false = beliefs[truth >= threshold], beliefs[truth < threshold]
    return {
        "weighted_precision": _share(true.sum(), beliefs.sum()),
        "weighted_recall": _share(true.sum(), len(true) + (left_out >= threshold).sum()),
        "true_belief": _mean(true),
        "false_belief": _mean(false),
        "top_false_belief": _mean(np.sort(false)[::-1][: len(true)]),
    }


def _area_under_precision(is_wanted: Flags, wanted: int) -> float:
    precisions = np.append(1.0, np.cumsum(is_wanted) / np.arange(1, len(is_wanted) + 1))
    return _share((precisions[1:] + precisions[:-1])[is_wanted].sum() / 2, wanted)


def _mean(values: Floats) -> float:
    return _share(values.sum(), len(values))


def _share(part: float | np.number, whole: float | np.number) -> float:
    return float(part) / float(whole) if whole else 0.0
