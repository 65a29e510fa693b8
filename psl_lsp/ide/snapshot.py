"""All that is known about one file at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from psl_lsp.ide.analysis import Analysis
from psl_lsp.ide.digests import Count, Results, RuleKey, Sample
from psl_lsp.model.model import Model
from psl_lsp.source import Source
from psl_lsp.syntax.document import Document


@dataclass(frozen=True, eq=False)
class Snapshot:
    """`source` is a rule file or the config of the model. Results are `stale` if the model has changed since."""

    analysis: Analysis
    source: Source
    samples: Mapping[str, Sample] = field(default_factory=dict)
    counts: Mapping[RuleKey, Count] = field(default_factory=dict)
    results: Results | None = None
    stale: bool = False
    other_model: Path | None = None
    """Of the models that share this file, the one that the results are from, unless that is the file's own."""

    @property
    def model(self) -> Model:
        return self.analysis.model

    @property
    def is_config(self) -> bool:
        return self.model.config is not None and self.model.config.source.path == self.source.path

    @cached_property
    def document(self) -> Document:
        """The rules in this file, which in a config may be none."""
        own = (document for document in self.model.documents if document.source.path == self.source.path)
        return next(own, None) or Document(self.source, [], [], [], [], [])
