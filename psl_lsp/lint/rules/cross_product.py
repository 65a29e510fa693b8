"""The binding atoms of a rule fall into groups that share no variable.

## Why it matters
Every match of one group is combined with every match of the other. The rule then has far more groundings than it
needs, and relates things that have nothing to do with each other. A rule that is plainly about all pairs, such as
`Reader(R) & Book(B) -> Likes(R, B)`, is not reported; `too-many-groundings` watches its size.

## Example
```psl
1.0: Likes(Reader, Book) & Sequel(First, Next) -> Likes(Reader, Next)
```

## Use instead
```psl
1.0: Likes(Reader, Book) & Sequel(Book, Next) -> Likes(Reader, Next)
```
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from psl_lsp.diagnostics import listed
from psl_lsp.lint.check import Check, Finding
from psl_lsp.lint.rewriting import shown
from psl_lsp.lint.typos import slips
from psl_lsp.model.forms import form_of
from psl_lsp.syntax.tree import Atom, Comparison, Rule, Variable, children

CHECK = Check("cross-product", "warning")


@CHECK.on_rule
def _unjoined_atoms(rule: Rule, text: str) -> Iterator[Finding]:
    form = form_of(rule)
    binding = [term.atom for term in form.terms if term.binds and _names(term.atom)]
    if len(binding) < 2:
        return
    equalities = [guard.comparison for guard in form.guards if guard.equates]
    joined = _reached(binding[0], [*binding, *equalities])
    apart = next((atom for atom in binding if not _names(atom) & joined), None)
    if apart is None or slips(rule):
        return
    uses = Counter(variable.name for variable in rule.all(Variable))
    loose = [f"`{name}`" for name, count in uses.items() if count == 1]
    if loose or not _names(apart) & _reached(binding[0], [*rule.all(Atom), *rule.all(Comparison)]):
        message = (
            f"No variable joins {shown(apart, text)} with {shown(binding[0], text)}, "
            "so every match of one is combined with every match of the other."
        )
        if loose:
            message += f" {listed(loose[:4], total=len(loose))} {'occur' if loose[1:] else 'occurs'} only once."
        yield Finding(apart.span, message)


def _reached(start: Atom, links: Iterable[Atom | Comparison]) -> set[str]:
    reached, pending = _names(start), [_names(link) for link in links]
    while touching := [names for names in pending if names & reached]:
        pending = [names for names in pending if not names & reached]
        reached = reached.union(*touching)
    return reached


def _names(literal: Atom | Comparison) -> set[str]:
    return {argument.name for argument in children(literal) if isinstance(argument, Variable)}
