"""The phases that a config asks for, as LINQS decides on them: learning, inference, or both."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from psl_lsp.api.learning.learn import Loader, Plan, learn_model
from psl_lsp.api.learning.learned import Learned
from psl_lsp.api.result import Result
from psl_lsp.api.run import model_with_config, run
from psl_lsp.engine.scoring import labelled_tables, scorer_of
from psl_lsp.files import native_path
from psl_lsp.model.config import Config, Family, Split
from psl_lsp.model.evaluations import EVALUATORS
from psl_lsp.model.options import is_on
from psl_lsp.model.splits import after_learning, without_rules_of
from psl_lsp.progress import Progress

_CAPTIONS: dict[Family, dict[str, str]] = {
    "discrete": {
        "accuracy": "Accuracy",
        "f1": "F1",
        "precision": "Positive Class Precision",
        "recall": "Positive Class Recall",
        "negative_precision": "Negative Class Precision",
        "negative_recall": "Negative Class Recall",
    },
    "continuous": {"mae": "MAE", "mse": "MSE", "rmse": "RMSE"},
    "categorical": {"categorical_accuracy": "Categorical Accuracy"},
    "ranking": {"auroc": "AUROC", "auprc": "Positive Class AUPRC", "negative_auprc": "Negative Class AUPRC"},
}


@dataclass(frozen=True)
class Phases:
    """Like LINQS, they see the files alone, and no stored decisions."""

    load: Loader
    config: Config

    @classmethod
    def of(cls, load: Loader) -> "Phases":
        config = model_with_config(load(split="infer")).config
        assert config is not None
        return cls(load, config)

    @property
    def learns(self) -> bool:
        return self._is_asked_for("runtime.learn", "learn")

    @property
    def infers(self) -> bool:
        is_silent = not (self.learns or self.config.option("runtime.learn", "all"))
        return self._is_asked_for("runtime.inference", "infer", default=is_silent)

    def path(self, option: str, split: Split) -> Path | None:
        """Outputs are relative to the working directory."""
        given = self.config.option(option, split)
        return native_path(given.value) if given and given.value else None

    def learn(self, plan: Plan, progress: Progress) -> Learned:
        return learn_model(self.load, plan, progress)

    def infer(self, learned: Learned | None, progress: Progress) -> Result:
        model, weights = self.load(split="infer"), {}
        if learned and is_on(self.config, "runtime.inference.clearrules", "infer"):
            model = without_rules_of(learned.model, model)
        elif learned:
            model = after_learning(learned.model, model)
            weights = {rule.statement: rule.after for rule in learned.rules}
        notes = [found for found in model.diagnostics if found.code != "unlearned-weights"]
        return Result(run(replace(model, diagnostics=notes), weights=weights, progress=progress))

    def _is_asked_for(self, option: str, split: Split, *, default: bool = False) -> bool:
        if self.config.option(option, "all"):
            return is_on(self.config, option, "all")
        return default or split in self.config.first_use_of


def evaluation_lines(result: Result) -> Iterator[str]:
    """One for each evaluation of the config, worded as LINQS words it."""
    model, inference = result.run.model, result.run.inference
    labelled = {table.predicate.key: table for table in labelled_tables(inference.facts)}
    for key in (key for key in model.predicates if key in labelled):
        for evaluation in model.predicates[key].evaluations:
            scores = scorer_of(model, inference.facts, labelled[key], evaluation)(inference.solution.beliefs)
            figures = (f"{caption}: {scores[name]:f}" for name, caption in _CAPTIONS[evaluation.family].items())
            yield f"Evaluator: {EVALUATORS[evaluation.family]}, Predicate: {key}, Results -- {', '.join(figures)}"
