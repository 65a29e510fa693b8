"""A rule repeats an earlier one, and inference skips it.

## Why it matters
Its weight is lost: it is not added to that of the first. Two rules are duplicates if they differ only in weight, in
spelling, or in how the literals of a logical rule are arranged. LINQS skips the same rules.

## Example
```psl
1.0: Likes(A, B) -> Knows(A, B)
3.0: Knows(A, B) | !Likes(A, B)
```

## Use instead
```psl
4.0: Likes(A, B) -> Knows(A, B)
```
"""

from collections.abc import Iterator

from psl_lsp.diagnostics import Diagnostic, Fix, Related
from psl_lsp.lint.check import Check
from psl_lsp.lint.rewriting import line_of
from psl_lsp.lint.text_stage import SoundRules
from psl_lsp.lint.whole_rules import removing

CHECK = Check("duplicate-rule", "warning")


@CHECK.on_model
def _duplicates(sound: SoundRules) -> Iterator[Diagnostic]:
    model = sound.model
    # A split that lacks the first of the two would lose the rule.
    safe = not sound.duplicates or not model.config or all(rules.split == "all" for rules in model.config.rules)
    for statement, original in sound.duplicates.items():
        place, first = statement.location, original.location
        lost = ", and its weight is not added" * bool(statement.rule.weight)
        message = f"This rule repeats the one on {line_of(first, place)}. It is skipped{lost}."
        # Its `///` comment would pass to the next rule.
        removal = None if statement in model.docs.rules else removing(statement, model)
        fixes = [Fix("Remove the duplicate", (removal,), safe)] if removal else []
        yield CHECK.at(place, message, [Related(first, "This one counts.")], fixes)
