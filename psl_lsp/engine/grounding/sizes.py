"""How large a rule's grounding will be, found without building it."""

from dataclasses import dataclass
from itertools import pairwise

from psl_lsp.engine.grounding.bindings import BATCH_SIZE, spread
from psl_lsp.engine.grounding.catalog import Catalog
from psl_lsp.engine.grounding.instances import instantiate
from psl_lsp.engine.grounding.join import Plan, Step, plan_join
from psl_lsp.engine.grounding.sums import summand_counts
from psl_lsp.model.forms import LinearForm

# Minutes of joining. A rule may need that without using any memory, if few of its matches hold a target.
MAX_MATCHES = 10**10

# What grounding and solving take at their peak.
_BYTES_PER_GROUNDING = 100
_BYTES_PER_ATOM = 40
BYTES_PER_TARGET = 500


@dataclass(frozen=True)
class Size:
    """`atoms` counts those of all groundings, and `matches` all that the joins and sums must look at."""

    plan: Plan
    groundings: float
    atoms: float
    matches: float
    exact: bool

    @property
    def memory(self) -> float:
        return self.groundings * _BYTES_PER_GROUNDING + self.atoms * _BYTES_PER_ATOM

    @property
    def worst_step(self) -> Step:
        """The join that multiplies the bindings most, or the only step."""
        steps = self.plan.steps
        growths = [step.matches / max(before.survivors, 1) for before, step in pairwise(steps)]
        return steps[growths.index(max(growths)) + 1] if growths and max(growths) > 1 else steps[0]


def estimate(form: LinearForm, catalog: Catalog) -> Size:
    plan = plan_join(form, catalog)
    sample = plan.sample
    summands = int(summand_counts(form, sample).sum())
    matches = sum(step.matches for step in plan.steps) + summands * plan.size / max(sample.size, 1)
    if summands > 4 * BATCH_SIZE:
        sample = sample.take(spread(max(1, sample.size * 4 * BATCH_SIZE // summands), sample.size))
    groundings = atoms = 0
    for instances in instantiate(form, sample):
        kept = instances.has_target & ~instances.is_trivial()
        groundings += int(kept.sum())
        atoms += int(instances.atom_counts[kept].sum())
    scale = plan.size / max(sample.size, 1)
    return Size(plan, groundings * scale, atoms * scale, matches, plan.exact and sample is plan.sample)
