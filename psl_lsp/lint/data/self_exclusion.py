"""A rule that lets two atoms exclude each other also grounds with one target as both.

## Why it matters
Different variables may take the same constant. `Label(X, A) + Label(X, B) <= 1` then says `2 * Label(X, A) <= 1`, and
no belief can rise above 0.5.

## Example
```psl
Grows(Field, A) + Grows(Field, B) <= 1 .
```
```data
target Grows/2: north rye; north oats
```

## Use instead
A guard keeps the variables apart. A sum, as in `Grows(Field, +Crop) <= 1`, limits all atoms together.
```psl
Grows(Field, A) + Grows(Field, B) + (A != B) <= 1 .
```
"""

from collections.abc import Hashable, Iterator

import numpy as np

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.engine.grounding import GroundedRule, ground_rule
from psl_lsp.lint.bounds import fixed_form
from psl_lsp.lint.check import Check
from psl_lsp.lint.data_stage import Grounded
from psl_lsp.lint.rewriting import guarding
from psl_lsp.model.forms import structure
from psl_lsp.syntax.tree import Atom, Variable

CHECK = Check("self-exclusion", "warning")


@CHECK.on_data
def _atoms_against_themselves(grounded: Grounded) -> Iterator[Diagnostic]:
    for rule in grounded.grounding.rules:
        bindings, excerpt = rule.block.bindings, rule.statement.excerpt
        for atom, first, second in _rivals(rule):
            if len(same := np.flatnonzero(bindings.codes(first) == bindings.codes(second))):
                example = ground_rule(rule.statement, bindings, int(same[0])).text
                message = (
                    f"`{first}` and `{second}` may be the same, and the atom then excludes itself, as in `{example}`. "
                    f"Add the guard `({first} != {second})`."
                )
                rewrites = guarding(rule.form.rule, first, second, excerpt.text)
                yield CHECK.at(excerpt.locate(atom.span), message, fixes=(found.placed(excerpt) for found in rewrites))
                break


def _rivals(rule: GroundedRule) -> Iterator[tuple[Atom, str, str]]:
    """In a rule that only lowers atoms: an open one that differs from an earlier one in a variable, and both names."""
    form, tables = rule.form, rule.block.bindings.catalog.facts.tables
    fixed = fixed_form(form) if rule.row_count and not form.equality else None
    if fixed is None or any(factor <= 0 or term.summed for factor, term in fixed.terms):
        return
    firsts: dict[Hashable, str] = {}
    for atom in (term.atom for _, term in fixed.terms if tables[term.atom.key].is_open):
        arguments = tuple(map(structure, atom.arguments))
        for position, variable in enumerate(atom.arguments):
            if isinstance(variable, Variable):
                rest = atom.key, arguments[:position], arguments[position + 1 :]
                first = firsts.setdefault(rest, variable.name)
                # An atom that relates the two shows that the data is to say when they may be the same.
                if first != variable.name and not any(
                    {first, variable.name} <= {*other.variables} for other in form.rule.all(Atom)
                ):
                    yield atom, first, variable.name
