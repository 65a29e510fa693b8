"""A variable occurs once, and is spelt almost like another of its rule.

## Why it matters
A variable that occurs once matches anything. If it was meant to be the other, the rule relates atoms that have nothing
to do with each other. Variables respect the case of their letters.

## Example
```psl
1.0: Likes(Reader, Book) & Sequel(book, Next) -> Likes(Reader, Next)
```

## Use instead
```psl
1.0: Likes(Reader, Book) & Sequel(Book, Next) -> Likes(Reader, Next)
```
"""

from collections.abc import Iterator

from psl_lsp.lint.check import Check, Finding
from psl_lsp.lint.rewriting import renaming
from psl_lsp.lint.typos import slips
from psl_lsp.syntax.tree import Rule

CHECK = Check("misspelt-variable", "warning")


@CHECK.on_rule
def _lone_variables(rule: Rule, text: str) -> Iterator[Finding]:
    for variable, meant in slips(rule):
        message = f"`{variable.name}` occurs only here, so it matches anything. Did you mean `{meant}`?"
        yield Finding(variable.span, message, (renaming(rule, variable.name, meant, safe=False),))
