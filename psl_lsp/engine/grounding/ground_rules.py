"""One ground rule as an object, made on demand for messages and explanations."""

from dataclasses import dataclass

import numpy as np

from psl_lsp.arrays import Ints
from psl_lsp.engine.grounding.bindings import Bindings
from psl_lsp.engine.grounding.instances import instantiate
from psl_lsp.model.forms import LinearForm, Term, form_of
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.printing import instance_text
from psl_lsp.syntax.tokens import quote
from psl_lsp.syntax.tree import Atom, Constant


@dataclass(frozen=True)
class GroundTerm:
    """`atoms` are numbers in the facts: one for a plain term, any number for a sum, and none if it is unlisted."""

    term: Term
    coefficient: float
    atoms: Ints


@dataclass(frozen=True)
class GroundRule:
    """Its excess is the constant plus each term's coefficient times the values of its atoms."""

    statement: Statement
    binding: dict[str, str]
    terms: list[GroundTerm]
    constant: float

    @property
    def form(self) -> LinearForm:
        return form_of(self.statement.rule)

    @property
    def text(self) -> str:
        """The rule on one line with constants for its plain variables, and without weight, exponent and dot."""
        return instance_text(self.statement, {name: quote(constant) for name, constant in self.binding.items()})

    def arguments_of(self, atom: Atom) -> tuple[str, ...]:
        """The constants of an atom of the rule that is no sum."""
        return tuple(
            argument.value if isinstance(argument, Constant) else self.binding[argument.name]
            for argument in atom.arguments
        )


def ground_rule(statement: Statement, bindings: Bindings, position: int) -> GroundRule:
    form, facts = form_of(statement.rule), bindings.catalog.facts
    [one] = instantiate(form, bindings.take(np.array([position])))
    terms = [
        GroundTerm(term, float(coefficient[0]), facts.tables[term.atom.key].first_atom + found.rows[found.rows >= 0])
        for term, coefficient, found in zip(form.terms, one.coefficients, one.occurrences, strict=True)
    ]
    binding = {name: facts.constants[one.bindings.codes(name)[0]] for name in form.bound_variables}
    return GroundRule(statement, binding, terms, float(one.value_of(form.constant)[0]))
