"""A variable occurs in no atom that can give it values.

## Why it matters
A rule is grounded by looking up its binding atoms in the data. In a logical rule, those are the plain atoms of the body
and the negated atoms of the head. In an arithmetic rule, they are all atoms outside its filters. Comparisons only
choose among the values that atoms have found. A variable that no binding atom holds could stand for anything.

## Example
```psl
1.0: !Likes(A, Book) & Sequel(Book, Next) -> Skips(A, Next)
```

## Use instead
Add an atom that lists the variable's values to the body. Where no predicate does that, make an existential one: a
closed predicate with a row for each atom that the rule should reach. An arithmetic rule such as `Likes(A, B) >= 1`
needs neither, but it covers only the atoms that are listed.
```psl
1.0: !Likes(A, Book) & Sequel(Book, Next) & Reader(A) -> Skips(A, Next)
```
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from psl_lsp.diagnostics import Diagnostic, Fix, listed
from psl_lsp.lint.check import Check, Rewrite
from psl_lsp.lint.declaring import declaration
from psl_lsp.lint.rewriting import as_arithmetic, in_body, is_clause, operator_in, quoting, renaming, shown, written
from psl_lsp.lint.typos import is_word, lone_sibling, looks_like_a_constant, meant_variable
from psl_lsp.model.forms import form_of
from psl_lsp.model.model import Model
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.keeping import while_in_use
from psl_lsp.syntax.tree import (
    ArithmeticRule,
    Atom,
    Cardinality,
    Constant,
    LogicalRule,
    Rule,
    SummationVariable,
    Variable,
    literals,
)

CHECK = Check("unbound-variable", "error")

_REPORTED_PER_RULE = 20
_NAMED = 4
_SUGGESTED = 2
_LONGEST_RULE_SEARCHED = 20
_RULES_SEARCHED = 300


class _Unbound(NamedTuple):
    """`atoms` are those of a logical rule that hold the variable."""

    variable: Variable
    reason: str
    atoms: list[Atom]
    meant: str | None
    is_constant: bool
    arithmetic: Rewrite | None


class _Binder(NamedTuple):
    """A predicate that some rule uses to bind arguments of another, and the positions that those have there."""

    name: str
    positions: tuple[int, ...]


@CHECK.on_statement
def _unbound_variables(statement: Statement, model: Model) -> Iterator[Diagnostic]:
    rule, excerpt = statement.rule, statement.excerpt
    for unbound in _unbound_in(rule, excerpt.text):
        name = unbound.variable.name
        binders = _binders(unbound, model, excerpt.text)
        # An arithmetic rule would skip the unlisted atoms of a closed predicate, which this one reads as false.
        arithmetic = unbound.arithmetic if _needs_all_listed(rule, model) else None
        if unbound.meant:
            advice = f"Did you mean `{unbound.meant}`?"
        elif unbound.is_constant:
            advice = f"A word without quotes is a variable. Did you mean the constant `'{name}'`?"
        elif isinstance(rule, ArithmeticRule):
            advice = "Use it in an atom of the rule's sums."
        else:
            examples = listed([f"`{atom}`" for atom in [*binders, _existential(unbound, excerpt.text)]], "or")
            advice = f"Only a plain atom in the body or a negated one in the head binds it. Add one like {examples}"
            advice += ", or write the rule as arithmetic." if arithmetic else "."
            advice += " A constant needs quotes." * is_word(name)
        renamed = renaming(rule, name, unbound.meant, safe=False) if unbound.meant else None
        quoted = quoting(rule, name) if unbound.is_constant else None
        # The binders of other rules come last, since they may be evidence rather than lists.
        fixes = [
            *(rewrite.placed(excerpt) for rewrite in (renamed, quoted, arithmetic) if rewrite),
            *_existential_fixes(unbound, statement, model),
            *(rewrite.placed(excerpt) for atom in binders if (rewrite := _adding(atom, rule, excerpt.text))),
        ]
        message = f"`{name}` is unbound: {unbound.reason}. {advice}"
        yield CHECK.at(excerpt.locate(unbound.variable.span), message, fixes=fixes)


@while_in_use
def _unbound_in(rule: Rule, text: str) -> list[_Unbound]:
    form = form_of(rule)
    # Other checks report what is wrong with summation variables, and with a body that has no arrow yet.
    known = {*form.bound_variables, *(variable.name for variable in rule.all(SummationVariable))}
    known.update(condition.variable.name for condition in form.filters)
    counted = {cardinality.variable for cardinality in rule.all(Cardinality)}
    uses = [variable for variable in rule.all(Variable) if variable.name not in known and variable not in counted]
    if not uses or (isinstance(rule, LogicalRule) and not rule.body and operator_in(rule.head, "&", text)):
        return []
    in_atoms = {name for term in form.terms for name in _names(term.atom)}
    arithmetic = None
    if isinstance(rule, LogicalRule) and is_clause(rule, text) and all(use.name in in_atoms for use in uses):
        arithmetic = as_arithmetic(rule, text)
    found = []
    firsts = sorted({use.name: use for use in reversed(uses)}.values(), key=lambda use: use.span)
    for variable in firsts[:_REPORTED_PER_RULE]:
        atoms = [atom for atom in rule.all(Atom) if variable.name in _names(atom)]
        meant = meant_variable(variable.name, sorted(known)) or _bound_sibling(variable.name, rule)
        is_constant = looks_like_a_constant(variable.name, rule)
        found.append(
            _Unbound(variable, _reason(atoms, rule, text), atoms * form.logical, meant, is_constant, arithmetic)
        )
    return found


def _bound_sibling(name: str, rule: Rule) -> str | None:
    sibling = lone_sibling(name, rule)
    return sibling if sibling in form_of(rule).bound_variables else None


def _reason(atoms: list[Atom], rule: Rule, text: str) -> str:
    if not atoms:
        return "it is only compared, and a comparison finds no values"
    if isinstance(rule, ArithmeticRule):
        return f"{shown(atoms[0], text)} is in a filter, which finds no values"
    if not rule.body:
        return f"{shown(atoms[0], text)} is a head, and the rule has no body"
    body = [literal for literal, _ in literals(rule.body)]
    places = {
        "negated in the body": [shown(atom, text) for atom in atoms[:_NAMED] if atom in body],
        "in the head": [shown(atom, text) for atom in atoms[:_NAMED] if atom not in body],
    }
    return listed([f"{listed(some)} {'are' if some[1:] else 'is'} {place}" for place, some in places.items() if some])


def _binders(unbound: _Unbound, model: Model, text: str) -> list[str]:
    """The atoms with which other rules bind the same argument. One that is negated here would cancel itself."""
    name = unbound.variable.name
    own = {atom.key for atom in unbound.atoms}
    found = (
        f"{binder.name}({', '.join(written(atom.arguments[position], text) for position in binder.positions)})"
        for atom in unbound.atoms
        for binder in _binders_of(model).get((atom.key, len(atom.arguments)), ())
        if binder.name.upper() not in own and any(_names(atom)[position] == name for position in binder.positions)
    )
    return list(dict.fromkeys(found))[:_SUGGESTED]


@lru_cache(maxsize=1)
def _binders_of(model: Model) -> dict[tuple[str, int], list[_Binder]]:
    """By signature, the most used first. Open predicates would change what the rule says, and are left out."""
    uses = Counter(pair for statement in model.statements[:_RULES_SEARCHED] for pair in _binders_in(statement.rule))
    binders = defaultdict(list)
    for (signature, binder), _ in uses.most_common():
        predicate = model.predicates.get(binder.name.upper())
        if not model.config or (predicate and predicate.arity == len(binder.positions) and not predicate.open_splits):
            binders[signature].append(binder._replace(name=predicate.name) if predicate else binder)
    return binders


@while_in_use
def _binders_in(rule: Rule) -> list[tuple[tuple[str, int], _Binder]]:
    terms = form_of(rule).terms[:_LONGEST_RULE_SEARCHED]
    return [
        ((bound.atom.key, len(names)), _Binder(binding.atom.name, tuple(map(names.index, _names(binding.atom)))))
        for bound in terms
        if not bound.binds and (names := _names(bound.atom))
        for binding in terms
        if binding.binds and binding.atom.key != bound.atom.key
        if all(name and name in names for name in _names(binding.atom))
    ]


def _existential(unbound: _Unbound, text: str) -> str:
    if not unbound.atoms:
        return f"Exists({unbound.variable.name})"
    atom = unbound.atoms[0]
    arguments = ", ".join(written(argument, text) for argument in atom.arguments)
    return f"Exists{atom.name[0].upper()}{atom.name[1:]}({arguments})"


def _existential_fixes(unbound: _Unbound, statement: Statement, model: Model) -> Iterator[Fix]:
    excerpt = statement.excerpt
    existential = _existential(unbound, excerpt.text)
    if not unbound.atoms or not (rewrite := _adding(existential, statement.rule, excerpt.text)):
        return
    atom, name = unbound.atoms[0], existential.partition("(")[0]
    fix = rewrite.placed(excerpt)
    if model.config is None or name.upper() in model.predicates:
        yield fix
    elif declared := declaration(model, name, len(atom.arguments), like=atom.key):
        title = f"{rewrite.title}, and declare it for a list of the `{atom.name}` atoms"
        yield Fix(title, (*fix.edits, declared), safe=False)


def _adding(atom: str, rule: Rule, text: str) -> Rewrite | None:
    edit = in_body(atom, rule, text)
    return Rewrite(f"Bind it with `{atom}`", (edit,), safe=False) if edit else None


def _needs_all_listed(rule: Rule, model: Model) -> bool:
    """Whether the atoms that do not bind are open. Without a config, only a lone one surely is."""
    terms = form_of(rule).terms
    predicates = [model.predicates.get(term.atom.key) for term in terms if not term.binds]
    return len(terms) == 1 or all(predicate and predicate.open_splits for predicate in predicates)


def _names(atom: Atom) -> list[str]:
    """The variable at each position, or nothing for a constant."""
    return ["" if isinstance(argument, Constant) else argument.name for argument in atom.arguments]
