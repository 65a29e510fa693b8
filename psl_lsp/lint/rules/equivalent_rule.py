"""A rule says the same as an earlier one, in other words.

## Why it matters
Unlike duplicates, both rules count, so the statement weighs more than either shows, and is grounded twice. Often one of
them was meant to say something else, such as the opposite direction. The check sees through the names of variables,
the order of terms, a common factor, and logic written as arithmetic.

## Example
```psl
1.0: Friends(A, B) & Smokes(A) -> Smokes(B)
1.0: Friends(B, A) & Smokes(B) -> Smokes(A)
```

## Use instead
```psl
1.0: Friends(A, B) & Smokes(A) -> Smokes(B)
1.0: Friends(A, B) & Smokes(B) -> Smokes(A)
```
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from psl_lsp.diagnostics import Diagnostic, Related, counted, listed
from psl_lsp.lint.check import Check
from psl_lsp.lint.equivalence import meaning_of
from psl_lsp.lint.rewriting import formula_span, line_of, written
from psl_lsp.lint.text_stage import SoundRules
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.keeping import while_in_use
from psl_lsp.syntax.tokens import STRING
from psl_lsp.syntax.tree import Constant, Rule

CHECK = Check("equivalent-rule", "warning")


@CHECK.on_model
def _equivalents(sound: SoundRules) -> Iterator[Diagnostic]:
    """Rules that are written out for each constant share one cause, and get one finding."""
    families = defaultdict(list)
    for statement, original in _repetitions(sound.distinct):
        rule = statement.rule
        family = (
            (_template(rule, statement.excerpt.text), _how(rule, original.rule)) if rule.all(Constant) else statement
        )
        families[family].append((statement, original))
    for (statement, original), *others in families.values():
        place, first = statement.location, original.location
        message = f"This rule says the same as the one on {line_of(first, place)}{_how(statement.rule, original.rule)}"
        if others:
            message += f" The same goes for {counted(len(others), 'more rule')} like it, with other constants."
        notes = (
            Related(other.location, f"This says the same as {line_of(earlier.location, other.location)}.")
            for other, earlier in others
        )
        yield CHECK.at(place, message, [Related(first, "This rule says the same."), *notes])


def _repetitions(statements: list[Statement]) -> Iterator[tuple[Statement, Statement]]:
    # A meaning is costly, and only rules on the same predicates and constants can share one.
    vocabularies = [_vocabulary(statement.rule) for statement in statements]
    uses = Counter(vocabularies)
    firsts: dict[str, Statement] = {}
    for statement, vocabulary in zip(statements, vocabularies, strict=True):
        if uses[vocabulary] > 1:
            original = firsts.setdefault(meaning_of(statement.rule).key, statement)
            if original is not statement:
                yield statement, original


@while_in_use
def _vocabulary(rule: Rule) -> frozenset[object]:
    return frozenset([*rule.signatures, *(constant.value for constant in rule.all(Constant))])


@while_in_use
def _template(rule: Rule, text: str) -> str:
    return re.sub(STRING, "", written(formula_span(rule), text))


@while_in_use
def _how(rule: Rule, original: Rule) -> str:
    pairs = list(zip(meaning_of(rule).variables, meaning_of(original).variables, strict=True))
    swaps = [f"`{new}` and `{old}` swapped" for new, old in pairs if new < old and (old, new) in pairs]
    renamings = [f"`{new}` for `{old}`" for new, old in pairs if (old, new) not in pairs]
    names = f", with {listed([*swaps, *renamings])}" if swaps or renamings else ""
    where = "" if type(original) is type(rule) else ", wherever all their atoms are listed"
    return f"{names}{where}. {'Both count, so their costs add up' if rule.weight else 'One of them is enough'}."
