"""Hard constraints cannot hold together.

## Why it matters
Such a model has no solution. LINQS runs to its iteration limit and then puts out values that break the constraints.

**With data** this is an error. It gives a minimal set of ground constraints, from which none can be left out, and the
observations in them. Constraints that the observations alone break are a warning, as they play no part in inference.

**From the rules alone** it is a warning, since the atoms that it names may never be listed together. The search unifies
the atoms of constraints, respects guards and filters, and reports only what holds for any number of summands and any
values of closed predicates. It stops after about a thousand steps, so it can miss a conflict that the check with data
finds.

With the option `inference.relax`, constraints are weighted rules, and cannot conflict.

## Example
```psl
Liberal(P) + Conservative(P) = 1 .
Liberal(P) >= 0.8 .
Conservative(Q) >= 0.5 .
```

## Use instead
Loosen one of the constraints, or give it a weight.
```psl
Liberal(P) + Conservative(P) = 1 .
Liberal(P) >= 0.8 .
10.0: Conservative(Q) >= 0.5
```
"""

from collections.abc import Iterator

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.lint.check import Check
from psl_lsp.lint.text_stage import SoundRules
from psl_lsp.syntax.tree import ArithmeticRule

CHECK = Check("constraint-conflict", "warning")


@CHECK.on_model
def _from_the_rules(sound: SoundRules) -> Iterator[Diagnostic]:
    model = sound.model
    if model.options.relax:
        return
    hard = {statement.rule: statement for statement in sound.distinct if statement.rule.weight is None}
    # Beliefs of 0 satisfy every logical rule, so most models need not load the search.
    if not any(isinstance(rule, ArithmeticRule) for rule in hard):
        return
    from psl_lsp.lint.conflicts.search import contradictions
    from psl_lsp.lint.conflicts.wording import Account

    # A constraint on closed predicates alone has no groundings.
    closed = {(key, found.arity) for key, found in model.predicates.items() if not found.is_open(model.split)}
    constraints = tuple(rule for rule in hard if not rule.signatures <= closed)
    accounts = [Account(derivation, hard) for derivation in contradictions(constraints)]
    for account in {account.subject: account for account in reversed(accounts)}.values():
        yield CHECK.at(account.subject.location, account.message, account.related)
