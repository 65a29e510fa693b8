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

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from psl_lsp.diagnostics import Diagnostic, Related, listed
from psl_lsp.lint.check import Check
from psl_lsp.lint.equivalence import meaning_of
from psl_lsp.lint.rewriting import line_of
from psl_lsp.lint.text_stage import SoundRules
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.tree import Rule

CHECK = Check("equivalent-rule", "warning")


@CHECK.on_model
def _equivalents(sound: SoundRules) -> Iterator[Diagnostic]:
    firsts: dict[str, Statement] = {}
    # A meaning is costly, and only rules on the same predicates can share one.
    uses = Counter(statement.rule.signatures for statement in sound.distinct)
    for statement in (statement for statement in sound.distinct if uses[statement.rule.signatures] > 1):
        original = firsts.setdefault(meaning_of(statement.rule).key, statement)
        if original is not statement:
            place, first = statement.location, original.location
            message = (
                f"This rule says the same as the one on {line_of(first, place)}{_how(statement.rule, original.rule)}"
            )
            yield CHECK.at(place, message, [Related(first, "This rule says the same.")])


@lru_cache(maxsize=2**12)
def _how(rule: Rule, original: Rule) -> str:
    pairs = list(zip(meaning_of(rule).variables, meaning_of(original).variables, strict=True))
    swaps = [f"`{new}` and `{old}` swapped" for new, old in pairs if new < old and (old, new) in pairs]
    renamings = [f"`{new}` for `{old}`" for new, old in pairs if (old, new) not in pairs]
    names = f", with {listed([*swaps, *renamings])}" if swaps or renamings else ""
    where = "" if type(original) is type(rule) else ", wherever all their atoms are listed"
    return f"{names}{where}. {'Both count, so their costs add up' if rule.weight else 'One of them is enough'}."
