"""The requests about how well a run agrees with the truth."""

from psl_lsp.api.result import Result
from psl_lsp.engine.metrics import FAMILY_OF, LOWER_IS_BETTER
from psl_lsp.engine.scoring import criterion_of
from psl_lsp.executors import IN_PLACE
from psl_lsp.progress import Progress
from psl_lsp.server.viewer.protocol import Contribution, Score


def scores_of(result: Result, earlier: Result | None) -> tuple[Score, ...]:
    if not result.metrics:
        return ()
    criterion = criterion_of(result.run.model, result.run.inference.facts)
    primary = (criterion.scorers[0].predicate, criterion.metric)
    return tuple(
        Score(
            predicate,
            FAMILY_OF[metric],
            metric,
            value,
            earlier.metrics.get(predicate, {}).get(metric) if earlier else None,
            lower_is_better=metric in LOWER_IS_BETTER,
            primary=(predicate, metric) == primary,
        )
        for predicate, scores in result.metrics.items()
        for metric, value in scores.items()
    )


def contributions_of(result: Result, metric: str | None, progress: Progress) -> tuple[Contribution, ...]:
    rules = result.run.inference.grounding.rules
    views = {rule.statement: summary.rule for rule, summary in zip(rules, result.rules(), strict=True)}
    found = sorted(result.contributions(metric, executor=IN_PLACE, progress=progress), key=lambda one: -one.gain)
    return tuple(Contribution(views[one.statement], one.metric, one.without, one.gain) for one in found)
