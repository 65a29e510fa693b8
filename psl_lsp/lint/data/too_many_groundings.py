"""A rule has more groundings than the setting `max-groundings` allows, or than this machine can hold.

## Why it matters
Time and memory grow with the number of groundings, and one loose join can multiply it by thousands. The number is
worked out from a sample of each join, without building anything. `check` warns above the setting, ten million by
default, and leaves the rule out of the other data checks. A run ignores the setting, and stops with an error only if
the rules would not fit into free memory or one of them would have to try more than ten billion matches.

## Example
```psl
1.0: In(A, G) & In(B, G) & In(C, G) & In(D, G) & In(E, G) & In(F, G) & In(H, G) & In(I, G) -> Busy(G)
```
```data
observed In/2: a g; b g; c g; d g; e g; f g; h g; i g
target Busy/1: g
```

## Use instead
Add an atom that picks out the combinations that matter, split the rule with a helper predicate, or use a sum.
```psl
1.0: In(+A, G) / 8 <= Busy(G)
```
"""

from collections.abc import Iterator
from dataclasses import replace

from psl_lsp.diagnostics import Diagnostic, listed
from psl_lsp.engine.grounding import Size
from psl_lsp.engine.grounding.sizes import MAX_MATCHES
from psl_lsp.lint.check import Check
from psl_lsp.lint.data_stage import MATCHES_PER_GROUNDING, Grounded
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.printing import written_out

CHECK = Check("too-many-groundings", "error")


@CHECK.on_data
def _above_the_setting(grounded: Grounded) -> Iterator[Diagnostic]:
    limit = grounded.max_groundings
    for statement in grounded.oversized:
        size = grounded.sizes[statement]
        if size.groundings > limit:
            problem = f"This rule has {_groundings(size)}, and `max-groundings` is {limit:,.0f}."
        else:
            problem = (
                f"Grounding this rule means trying {_amount(size.matches, size)} matches, "
                f"over {MATCHES_PER_GROUNDING} times the {limit:,.0f} of `max-groundings`."
            )
        yield replace(_on_the_cause(statement, size, problem), severity="warning")


@CHECK.on_data
def _beyond_this_machine(grounded: Grounded) -> Iterator[Diagnostic]:
    for statement, free in grounded.refused.items():
        size = grounded.sizes[statement]
        if size.memory > free:
            problem = (
                f"This rule has {_groundings(size)}, which need about {_bytes(size.memory)} of memory, "
                f"and {_bytes(free)} is left."
            )
        else:
            problem = (
                f"Grounding this rule means trying {_amount(size.matches, size)} matches, "
                f"and the limit is {_rounded(MAX_MATCHES)}."
            )
        yield _on_the_cause(statement, size, problem)


def _on_the_cause(statement: Statement, size: Size, problem: str) -> Diagnostic:
    steps, step = size.plan.steps, size.worst_step
    position = next(position for position, other in enumerate(steps) if other is step)
    atom, matches = step.atom, _amount(step.matches, size)
    sums = [term.atom for term in size.plan.form.terms if term.summed]
    length = (size.matches - sum(step.matches for step in steps)) / max(size.plan.size, 1)
    if sums and length**2 > size.plan.size:
        atom = max(sums, key=lambda summed: len(size.plan.sample.catalog.facts.tables[summed.key]))
        cause = (
            f"Each grounding adds up {_amount(length, size)} atoms, in `{written_out(atom)}`. "
            "Keep the sum in a helper predicate, so that it is made once."
        )
    elif position == 0:
        cause = f"`{written_out(atom)}` alone has {matches} matches."
    else:
        earlier = [other.atom for other in steps[:position]]
        growth = f"takes the matches from {_amount(steps[position - 1].survivors, size)} to {matches}"
        if step.shared:
            shared = listed([f"`{name}`" for name in step.shared])
            partner = next(other for other in earlier if step.shared[0] in other.variables)
            join = f"Joining `{written_out(atom)}` with `{written_out(partner)}` on {shared} {growth}."
        else:
            others = listed([f"`{written_out(other)}`" for other in earlier[:3]], total=len(earlier))
            join = f"`{written_out(atom)}` shares no variable with {others}, so it {growth}."
        cause = f"{join} Add an atom that picks out the combinations that matter."
    return CHECK.at(statement.excerpt.locate(atom.span), f"{problem} {cause}")


def _groundings(size: Size) -> str:
    return f"{_amount(size.groundings, size)} groundings"


def _amount(count: float, size: Size) -> str:
    return f"{count:,.0f}" if size.exact or count < 1000 else f"about {_rounded(count)}"


def _rounded(count: float) -> str:
    count = float(f"{count:.2g}")
    if count >= 1e15:
        return f"{count:.2g}"
    names = ((1e12, "trillion"), (1e9, "billion"), (1e6, "million"))
    return next((f"{count / unit:g} {name}" for unit, name in names if count >= unit), f"{count:,.0f}")


def _bytes(count: float) -> str:
    unit, name = (1e12, "TB") if count >= 1e12 else (1e9, "GB") if count >= 1e9 else (1e6, "MB")
    return f"{count / unit:,.1f} {name}"
