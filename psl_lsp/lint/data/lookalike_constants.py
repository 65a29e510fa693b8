"""A variable joins two columns that spell some of their constants in slightly different ways.

## Why it matters
Constants match only letter for letter, so those rows silently drop out of the rule. The check sees through letter case,
the kind of spaces, stray quotes and commas, and `7.0` or `007` for `7`. It is silent where one column has two such
spellings, since the difference is then meant, and in data with more than 100,000 constants.

## Example
```psl
1.0: Cold(A) & !Sheltered(A) -> Frost(A)
```
```data
observed Cold/1: hilltop; meadow; mill
observed Sheltered/1: Meadow; mill
target Frost/1: hilltop; meadow; mill
```

## Use instead
```data
observed Cold/1: hilltop; meadow; mill
observed Sheltered/1: meadow; mill
target Frost/1: hilltop; meadow; mill
```
"""

from collections.abc import Iterator

from psl_lsp.diagnostics import Diagnostic, counted
from psl_lsp.lint.check import Check
from psl_lsp.lint.data_stage import Grounded
from psl_lsp.lint.evidence.columns import codes_in, joined_slots
from psl_lsp.lint.evidence.lookalikes import has_lookalikes, lookalike_pairs
from psl_lsp.lint.evidence.wording import constant_text
from psl_lsp.model.forms import form_of

CHECK = Check("lookalike-constants", "warning")


@CHECK.on_data
def _near_misses(grounded: Grounded) -> Iterator[Diagnostic]:
    """The data is at fault, so each pair of columns and each misspelling is reported once, at the first such join."""
    catalog, facts = grounded.grounding.catalog, grounded.facts
    compared, reported = set(), set[frozenset[str]]()
    for statement in grounded.sizes if has_lookalikes(facts) else ():
        for first, second in joined_slots(form_of(statement.rule), catalog):
            if (columns := frozenset((first.column, second.column))) in compared:
                continue
            compared.add(columns)
            pairs = lookalike_pairs(facts, codes_in(catalog, first), codes_in(catalog, second))
            if pairs := [pair for pair in pairs if frozenset(pair) not in reported]:
                reported.update(map(frozenset, pairs))
                ours, theirs = map(constant_text, pairs[0])
                more = f" The same goes for {counted(len(pairs) - 1, 'more pair')}." * (len(pairs) > 1)
                message = f"{theirs} in {second} does not match {ours} in {first}, though they look alike.{more}"
                yield CHECK.at(statement.excerpt.locate(second.argument.span), message)
