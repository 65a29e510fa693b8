"""A constant in a rule never occurs in its column of the data.

## Why it matters
Constants must match letter for letter, case included. A misspelt one leaves the rule without groundings, makes an atom
0 everywhere, or gives a comparison the same outcome every time, and LINQS says nothing.

## Example
```psl
1.0: Role(P, "manger") -> Leads(P)
```
```data
observed Role/2: ann manager; bob clerk
target Leads/1: ann; bob
```

## Use instead
```psl
1.0: Role(P, "manager") -> Leads(P)
```
"""

from collections.abc import Iterator
from itertools import count

from psl_lsp.diagnostics import Diagnostic, Fix
from psl_lsp.engine.grounding.catalog import Catalog
from psl_lsp.lint.check import Check
from psl_lsp.lint.data_stage import Grounded
from psl_lsp.lint.evidence.columns import Slot, Stranger, holds, likely_spelling, sample_of, strangers
from psl_lsp.lint.evidence.wording import constant_text
from psl_lsp.model.forms import form_of
from psl_lsp.syntax.tokens import quote

CHECK = Check("unknown-constant", "warning")

# Comparing spellings is slow, and more constants than this are absent data, not slips.
_MAX_RESPELT = 30


@CHECK.on_data
def _constants_without_rows(grounded: Grounded) -> Iterator[Diagnostic]:
    catalog = grounded.grounding.catalog
    attempts = count()
    for statement in grounded.sizes:
        for stranger in strangers(form_of(statement.rule), catalog):
            constant, slot, comparison = stranger
            if not (slot.binds or comparison) and catalog.facts.tables[slot.atom.key].is_open:
                # Wherever the atom is needed, it is a missing target.
                continue
            fixes = []
            meant = likely_spelling(catalog, stranger) if next(attempts) < _MAX_RESPELT else None
            if meant:
                edit = statement.excerpt.edit(constant.span, quote(meant))
                fixes.append(Fix(f"Change to {constant_text(meant)}", (edit,), safe=False))
            advice = f"Did you mean {constant_text(meant)}?" if meant else _whereabouts(catalog, stranger)
            message = f"{constant_text(constant.value)} never occurs in {slot}, so {_effect(stranger)}. {advice}"
            yield CHECK.at(statement.excerpt.locate(constant.span), message, fixes=fixes)


def _effect(stranger: Stranger) -> str:
    if stranger.comparison:
        return f"this comparison is {'never' if stranger.comparison.operator == '==' else 'always'} true"
    return "this rule has no groundings" if stranger.slot.binds else "this atom is always 0"


def _whereabouts(catalog: Catalog, stranger: Stranger) -> str:
    atom = stranger.slot.atom
    for position in range(len(atom.arguments)):
        if holds(catalog, Slot(atom, position, binds=False), stranger.constant.value):
            return f"It does occur in argument {position + 1}."
    return f"The data has {sample_of(catalog, stranger.slot)} there."
