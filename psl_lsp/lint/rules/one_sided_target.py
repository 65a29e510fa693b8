"""The rules can only raise the atoms of an open predicate, or only lower them.

## Why it matters
Absence of evidence is no evidence of absence in PSL. If nothing pushes an atom down, the weakest support raises it as
far as the strongest, whatever the weights are, and any higher value is just as good. If nothing pushes it up, 0 is
always best. See section 2.2.3 of the SoInEn thesis.

## Example
```psl
2.0: Colleagues(A, B) -> Knows(A, B)
```
```data
observed Colleagues/2: ann bob
target Knows/2: ann bob
```

## Use instead
A negative prior keeps atoms down until the evidence outweighs it.
```psl
2.0: Colleagues(A, B) -> Knows(A, B)
0.5: !Knows(A, B) ^2
```
"""

from collections.abc import Iterator

from psl_lsp.diagnostics import Diagnostic, Fix
from psl_lsp.lint.check import Check
from psl_lsp.lint.text_stage import SoundRules
from psl_lsp.lint.whole_rules import adding_after
from psl_lsp.model.forms import form_of
from psl_lsp.syntax.coefficients import fixed_value
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.keeping import while_in_use
from psl_lsp.syntax.printing import prior_text
from psl_lsp.syntax.tree import Atom, Rule

CHECK = Check("one-sided-target", "warning")


@CHECK.on_model
def _one_sided(sound: SoundRules) -> Iterator[Diagnostic]:
    model = sound.model
    waiting = {
        key for key, predicate in model.predicates.items() if predicate.is_open(model.split) and not predicate.external
    }
    # A predicate may be declared open and have no targets. If none has any, a program will give them.
    waiting = {key for key in waiting if model.predicates[key].sources_of("targets", model.split)} or waiting
    if not waiting or not sound.is_whole:
        return
    pressures = set[tuple[str, str]]().union(*map(_pressures, (statement.rule for statement in sound.statements)))
    one_sided = {key for key in waiting if ((key, "up") in pressures) != ((key, "down") in pressures)}
    firsts: dict[str, tuple[Statement, Atom]] = {}
    for statement in sound.statements:
        if len(firsts) == len(one_sided):
            break
        for term in (term for term in form_of(statement.rule).terms if term.atom.key in one_sided):
            firsts.setdefault(term.atom.key, (statement, term.atom))
    for key, (statement, atom) in firsts.items():
        place = statement.excerpt.locate(atom.name_span)
        if (key, "down") in pressures:
            message = (
                f"No rule can raise `{atom.name}`, so 0 is the best value for all its targets. Add evidence for it."
            )
            yield CHECK.at(place, message)
            continue
        prior = prior_text(model.predicates[key].name, len(atom.arguments), 0.1)
        message = f"No rule can lower `{atom.name}`, so 1 is never worse for its targets. Add a prior like `{prior}`."
        fix = Fix(f"Add `{prior}`", (adding_after(statement, [prior], model),), safe=False)
        yield CHECK.at(place, message, fixes=[fix])


@while_in_use
def _pressures(rule: Rule) -> frozenset[tuple[str, str]]:
    form = form_of(rule)
    pressures = set()
    for term in form.terms:
        factor = fixed_value(term.coefficient)
        if form.equality or factor is None or factor < 0:
            pressures.add((term.atom.key, "up"))
        if form.equality or factor is None or factor > 0:
            pressures.add((term.atom.key, "down"))
    return frozenset(pressures)
