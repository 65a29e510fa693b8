"""The checks that need data, in the background. They have a worker of their own, so they can never hold up a run."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from psl_lsp.diagnostics import Diagnostic, ModelError, UsageError
from psl_lsp.ide.analysis import Analysis, Identity, Inputs
from psl_lsp.ide.digests import Count, RuleKey, Sample
from psl_lsp.server import jobs
from psl_lsp.server.worker import Worker
from psl_lsp.server.worker_process import WorkerError

_PAUSE_IN_TYPING = 0.25
_PATIENCE = 5.0


@dataclass
class DataFindings:
    """`diagnostics` and `counts` are about `inputs`, and `samples` about the config and data in `sampled`."""

    inputs: Inputs | None = None
    succeeded: bool = False
    diagnostics: list[Diagnostic] = field(default_factory=list)
    counts: dict[RuleKey, Count] = field(default_factory=dict)
    sampled: object = None
    samples: dict[str, Sample] = field(default_factory=dict)


class DataChecks:
    def __init__(self, on_change: Callable[[], None], log: Callable[[str], None]) -> None:
        self.worker = Worker(niceness=5)
        self._on_change, self._log = on_change, log
        self._findings: dict[tuple[Identity, int], DataFindings] = {}
        self._current: tuple[Analysis, asyncio.Task[None]] | None = None

    def findings(self, analysis: Analysis) -> DataFindings:
        """Possibly those of an earlier version."""
        return self._findings.get(_key(analysis)) or DataFindings()

    def keep_only(self, analyses: list[Analysis]) -> None:
        self._findings = {_key(analysis): self.findings(analysis) for analysis in analyses}

    def schedule(self, analyses: list[Analysis]) -> None:
        """Cancels work on any other version or model, and takes up the first of these that needs it."""
        if self._current and self._current[0] not in analyses:
            self._current[1].cancel()
            self._current = None
            asyncio.get_running_loop().call_soon(self.worker.kill_if_stuck, _PATIENCE)
        if self._current is None and (due := next(filter(self._is_due, analyses), None)):
            self._current = due, asyncio.create_task(self._check(due))

    def _is_due(self, analysis: Analysis) -> bool:
        return analysis.model.config is not None and self.findings(analysis).inputs != analysis.inputs

    async def _check(self, analysis: Analysis) -> None:
        known, limit = self.findings(analysis), analysis.settings.max_groundings
        if known.inputs:
            await asyncio.sleep(_PAUSE_IN_TYPING)
        texts = jobs.Texts.of(analysis)
        data = (
            analysis.model.config and analysis.model.config.source,
            analysis.inputs.stamps,
            analysis.model.predicates,
        )
        try:
            if known.sampled != data:
                known.samples, known.sampled = await self.worker.call(partial(jobs.sample_data, texts)), data
            known.diagnostics, known.counts = await self.worker.call(partial(jobs.check_data, texts, limit))
            known.succeeded = True
        except (WorkerError, ModelError, UsageError) as error:
            # The next edit tries again. Trying at once could go on for ever.
            known.diagnostics, known.counts, known.succeeded = [], {}, False
            self._log(f"The data of `{analysis.model.path.name}` could not be checked. {error}")
        known.inputs = analysis.inputs
        self._current = None
        self._on_change()


def _key(analysis: Analysis) -> tuple[Identity, int]:
    return analysis.inputs.identity, analysis.settings.max_groundings
