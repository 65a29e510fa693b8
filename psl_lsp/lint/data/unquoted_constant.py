"""A variable is named like a constant of the column that it stands in.

## Why it matters
Any word without quotes is a variable, also in lower case. The rule then applies to every constant in that column, and
not to the one that it names. Short names like `X` and `D2` are not reported. In a column of more than 100 constants,
where a word may occur by chance, only a name in lower case among variables in upper case is.

## Example
```psl
1.0: Role(P, manager) -> Leads(P)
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

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.lint.check import Check
from psl_lsp.lint.data_stage import Grounded
from psl_lsp.lint.evidence.columns import codes_in, holds, slots_by_variable
from psl_lsp.lint.rewriting import quoting
from psl_lsp.lint.typos import is_word, looks_like_a_constant
from psl_lsp.model.forms import form_of
from psl_lsp.syntax.tree import SummationVariable, Variable

CHECK = Check("unquoted-constant", "warning")

_FEW_CONSTANTS = 100


@CHECK.on_data
def _variables_named_like_constants(grounded: Grounded) -> Iterator[Diagnostic]:
    catalog = grounded.grounding.catalog
    for statement in grounded.sizes:
        rule = statement.rule
        words = {variable.name for variable in rule.all(Variable) if is_word(variable.name)}
        words -= {variable.name for variable in rule.all(SummationVariable)}
        for name, (slot, *_) in slots_by_variable(form_of(rule), catalog).items() if words else ():
            if name not in words or not holds(catalog, slot, name):
                continue
            if len(codes_in(catalog, slot)) <= _FEW_CONSTANTS or looks_like_a_constant(name, rule):
                message = (
                    f"`{name}` has no quotes, so it is a variable and matches anything in {slot}. "
                    f"Did you mean the constant `'{name}'`?"
                )
                fix = quoting(rule, name).placed(statement.excerpt)
                yield CHECK.at(statement.excerpt.locate(slot.argument.span), message, fixes=[fix])
