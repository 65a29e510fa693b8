"""A contradiction in words: the bound that one constraint sets, and the bound that the others put against it."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import NamedTuple

from psl_lsp.diagnostics import Related, listed
from psl_lsp.lint.conflicts.derivations import Derivation
from psl_lsp.lint.conflicts.inequalities import Inequality, merged
from psl_lsp.lint.conflicts.quantities import Quantity
from psl_lsp.lint.conflicts.terms import Condition, Summed, Term, Unknown
from psl_lsp.lint.rewriting import unused_name
from psl_lsp.model.forms import form_of
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.printing import instance_text
from psl_lsp.syntax.tokens import quote
from psl_lsp.syntax.tree import Atom, Constant, Rule, SummationVariable

_NAMED = 4


class _Instance(NamedTuple):
    """A constraint under the unifier."""

    statement: Statement
    text: str
    inequality: Inequality


class Account:
    """Tells a contradiction from the side of its simplest constraint, the `subject`."""

    def __init__(self, derivation: Derivation, statements: Mapping[Rule, Statement]) -> None:
        self._derivation = derivation
        self._names: dict[Term, str] = {}
        self._taken = {found.name for use in derivation.uses for found in use.inequality.rule.all(SummationVariable)}
        self._factors: dict[_Instance, float] = {}
        firsts: dict[Hashable, _Instance] = {}
        for inequality, factor in derivation.uses:
            statement = statements[inequality.rule]
            text = instance_text(statement, self._replacements(inequality))
            side = tuple((quantity.kind, size) for quantity, size in inequality.addends)
            instance = firsts.setdefault((statement, text, side), _Instance(statement, text, inequality))
            self._factors[instance] = self._factors.get(instance, 0.0) + factor
        self._instances = sorted(self._factors, key=lambda instance: instance.statement.location)
        self._subject = min(reversed(self._instances), key=lambda instance: len(instance.inequality.addends))

    @property
    def subject(self) -> Statement:
        return self._subject.statement

    @property
    def message(self) -> str:
        return f"{self._clash()} {self._assumption()}"

    @property
    def related(self) -> list[Related]:
        return [Related(other.statement.location, f"Read here as `{other.text}`.") for other in self._others]

    @cached_property
    def _others(self) -> list[_Instance]:
        distinct = {(instance.statement, instance.text): instance for instance in self._instances}
        return [instance for key, instance in distinct.items() if key != self._subject[:2]]

    def _clash(self) -> str:
        subject, others = self._subject, self._others
        names = listed([f"`{other.text}` ({self._place(other)})" for other in others[:_NAMED]], total=len(others))
        texts = self._quantities(subject)
        addends = merged(
            (quantity, size) for quantity, (_, size) in zip(texts, subject.inequality.addends, strict=True)
        )
        if not others or not addends:
            return f"This constraint cannot hold as `{subject.text}`{f' together with {names}' if others else ''}."
        first = next(iter(addends.values()))
        unit = first if len({abs(size) for size in addends.values()}) == 1 else first / abs(first)
        parts = [_addend_text(text, size / unit) for text, size in addends.items()]
        own = -subject.inequality.constant / unit
        forced = own + self._derivation.shortfall / self._factors[subject] / unit
        wanted, side = ("at most", "above") if unit > 0 else ("at least", "below")
        return (
            f"This constraint needs `{' '.join(parts).removeprefix('+ ')}` to be {wanted} {_number(own)}, "
            f"but {names} keep{'s' * (len(others) == 1)} it at or {side} {_number(forced)}."
        )

    def _assumption(self) -> str:
        quantities = {
            self._atom_text(instance, position): quantity
            for instance in self._instances
            for position, (quantity, _) in enumerate(instance.inequality.addends)
        }
        named = {quantity.predicate for quantity in quantities.values() if quantity.kind == "atom"}
        sums = {text: quantity for text, quantity in quantities.items() if quantity.predicate not in named}
        atoms = [f"`{text}`" for text, quantity in quantities.items() if quantity.kind == "atom" or text in sums]
        guards = {(guard.shape, frozenset(guard.arguments)): guard for guard in reversed(self._derivation.guards)}
        conditions = [f"`{self._guard_text(guard)}`" for guard in reversed(guards.values())]
        if any(quantity.filters for quantity in sums.values()):
            conditions.append("a summand that passes the filter")
        return (
            f"The conflict arises wherever {listed(atoms[:_NAMED], total=len(atoms))} "
            f"{'is' if len(atoms) == 1 else 'are'} listed{f', with {listed(conditions)}' if conditions else ''}."
        )

    def _place(self, other: _Instance) -> str:
        location = other.statement.location
        if other.statement is self.subject:
            return "the same rule"
        elsewhere = f" of `{location.path.name}`" if location.path != self.subject.location.path else ""
        return f"line {location.line + 1}{elsewhere}"

    def _quantities(self, instance: _Instance) -> list[str]:
        texts = []
        for position, (quantity, _) in enumerate(instance.inequality.addends):
            text = self._atom_text(instance, position)
            summed = _summed_names(_atom(instance, position), quantity)
            texts.append(f"{text} / |{next(iter(summed.values()))}|" if quantity.kind == "mean" else text)
        return texts

    def _atom_text(self, instance: _Instance, position: int) -> str:
        atom, (quantity, _) = _atom(instance, position), instance.inequality.addends[position]
        summed = _summed_names(atom, quantity)
        arguments = (f"+{summed[term]}" if term in summed else self._name(term) for term in quantity.arguments)
        return f"{atom.name}({', '.join(arguments)})"

    def _guard_text(self, guard: Condition) -> str:
        left, right = map(self._name, guard.arguments)
        return (
            f"!({right} % {left})" if guard.shape == "<=" else f"{left} {'%' if guard.shape == '<' else '!='} {right}"
        )

    def _replacements(self, inequality: Inequality) -> dict[str, str]:
        """A variable that stands for every summand keeps its name."""
        terms = (term for quantity, _ in inequality.addends for term in quantity.arguments)
        return {term.name: self._name(term) for term in terms if isinstance(term, Unknown)}

    def _name(self, term: Term) -> str:
        term = self._derivation.resolved(term)
        if not isinstance(term, Unknown):
            return quote(str(term))
        if term not in self._names:
            self._names[term] = unused_name(term.name, self._taken)
            self._taken.add(self._names[term])
        return self._names[term]


def _atom(instance: _Instance, position: int) -> Atom:
    return form_of(instance.statement.rule).terms[position].atom


def _summed_names(atom: Atom, quantity: Quantity) -> dict[Term, str]:
    pairs = zip(quantity.arguments, atom.arguments, strict=True)
    return {
        term: written.name for term, written in pairs if isinstance(term, Summed) and not isinstance(written, Constant)
    }


def _addend_text(text: str, size: float) -> str:
    return f"{'+' if size > 0 else '-'} {'' if abs(size) == 1 else f'{_number(abs(size))} * '}{text}"


def _number(value: float) -> str:
    return f"{round(value, 12) + 0.0:g}"
