"""A variable stands in two columns of the data that have no constant in common.

## Why it matters
The variable can never match both, so the rule has no groundings, or one of its atoms is 0 everywhere. The usual causes
are arguments in the wrong order, and files that write the same things in different ways, such as `7` and `user7`.

## Example
```psl
1.0: Wrote(B, P) & Famous(P) -> Sells(B)
```
```data
observed Wrote/2: ann atlas; bob bestiary
observed Famous/1: ann
target Sells/1: atlas; bestiary
```

## Use instead
```psl
1.0: Wrote(P, B) & Famous(P) -> Sells(B)
```
"""

from collections.abc import Iterator

from psl_lsp.diagnostics import Diagnostic, Related
from psl_lsp.lint.check import Check
from psl_lsp.lint.data_stage import Grounded
from psl_lsp.lint.evidence.columns import better_slot, disjoint_slots, sample_of, strangers
from psl_lsp.model.forms import form_of

CHECK = Check("disjoint-columns", "warning")


@CHECK.on_data
def _joins_without_a_match(grounded: Grounded) -> Iterator[Diagnostic]:
    catalog = grounded.grounding.catalog
    for statement in grounded.sizes:
        form = form_of(statement.rule)
        # An atom in the wrong order is one mistake, however many of its arguments it leaves without a match.
        blamed = {stranger.slot.atom for stranger in strangers(form, catalog) if not stranger.comparison}
        for first, second in disjoint_slots(form, catalog):
            is_missing_target = not second.binds and catalog.facts.tables[second.atom.key].is_open
            if is_missing_target or first.atom in blamed or second.atom in blamed:
                continue
            blamed |= {first.atom, second.atom}
            name = statement.excerpt[second.argument.span]
            effect = "this rule has no groundings" if second.binds else "this atom is always 0"
            swapped = (
                f" Did you mean argument {other.position + 1} of `{slot.atom.name}`?"
                for slot, partner in ((second, first), (first, second))
                if slot.atom is not partner.atom and (other := better_slot(catalog, slot, partner))
            )
            message = (
                f"`{name}` joins {first} ({sample_of(catalog, first)}) with {second} ({sample_of(catalog, second)}). "
                f"They share no constant, so {effect}.{next(swapped, '')}"
            )
            related = Related(statement.excerpt.locate(first.argument.span), f"`{name}` also stands here.")
            yield CHECK.at(statement.excerpt.locate(second.argument.span), message, [related])
