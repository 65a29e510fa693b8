"""Random small models. A rule is made as text and as plain functions at once, so the reference needs no parser."""

import json
import operator
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

ARITIES = {"O": 1, "P": 2, "Q": 3, "T": 1, "U": 2, "V": 2}
OPEN = "TUV"
CLOSED = "OPQ"
# As text, 10 sorts before 9.
CONSTANTS = ["9", "10", "2", "33"]
_COMPARATORS = {
    "==": operator.eq,
    "!=": operator.ne,
    "~=": operator.ne,
    "-": operator.ne,
    "%": operator.lt,
    "^": operator.lt,
}


class Atom(NamedTuple):
    """An argument is a variable like `X`, a summation variable like `+S`, or a constant like `9`."""

    predicate: str
    arguments: tuple[str, ...]

    def under(self, binding):
        return (self.predicate, tuple(binding.get(argument.lstrip("+"), argument) for argument in self.arguments))

    def __str__(self):
        return f"{self.predicate}({', '.join(map(_term, self.arguments))})"


class Piece(NamedTuple):
    """A coefficient is a function of the cardinalities, and a condition one of a binding."""

    text: str
    value: Callable


@dataclass
class Rule:
    """It wants the sum of its terms and its constant to be at most 0, or 0. A term is `(coefficient, atom, binds)`."""

    logical: bool
    text: str = ""
    terms: list = field(default_factory=list)
    constant: Callable = lambda counts: 0
    guards: list = field(default_factory=list)
    filters: list = field(default_factory=list)
    equality: bool = False
    weight: float | None = None
    squared: bool = False


class RandomModel:
    """`values` has each listed atom, with None for a target. A `portable` model avoids the known bugs of LINQS."""

    def __init__(self, seed, *, portable=False, hard=0.2, complete=None):
        self.rng, self.portable = random.Random(seed), portable
        self.int_ids = self.rng.random() < 0.3
        complete = self.rng.random() < 0.6 if complete is None else complete
        self.values = {}
        for predicate, arity in ARITIES.items():
            for arguments in product(CONSTANTS, repeat=arity):
                is_open, is_first = predicate in OPEN, set(arguments) == {CONSTANTS[0]}
                if is_first or (is_open and complete) or self.rng.random() < 0.6:
                    is_target = is_open and (is_first or self.rng.random() < 0.7)
                    self.values[predicate, arguments] = None if is_target else self.rng.choice([0, 0.25, 0.5, 1, 1])
        self.rules = [self._rule(hard) for _ in range(6)]

    def write(self, folder):
        """Returns the config. Its rows come in another order each time."""
        predicates = {f"{name}/{arity}": {} for name, arity in ARITIES.items()}
        for (name, arguments), value in self.rng.sample(list(self.values.items()), len(self.values)):
            partition, row = ("targets", arguments) if value is None else ("observations", (*arguments, str(value)))
            predicates[f"{name}/{ARITIES[name]}"].setdefault(partition, []).append(row)
        options = {"runtime.db.intids": self.int_ids, "pam.throw": False, "runtime.log.level": "OFF"}
        (folder / "model.psl").write_text("\n".join(rule.text for rule in self.rules))
        config = {"rules": "model.psl", "predicates": predicates, "options": options}
        (folder / "config.json").write_text(json.dumps(config))
        return folder / "config.json"

    def _rule(self, hard):
        rule = self.rng.choice([self._logical, self._arithmetic])()
        if self.rng.random() < hard:
            rule.text += " ."
        else:
            rule.weight, rule.squared = self.rng.choice([0.1, 0.5, 1, 3]), self.rng.random() < 0.5
            rule.text = f"{rule.weight}: {rule.text}{' ^2' if rule.squared else self.rng.choice(['', ' ^1'])}"
        rule.text += "".join(f" {{{variable}: {condition.text}}}" for variable, condition in rule.filters)
        return rule

    def _logical(self):
        pick = self.rng.choice
        binding = [self._atom(ARITIES, "XYZ", first="X"), *(self._atom(ARITIES, "XYZ") for _ in range(pick([0, 1, 2])))]
        variables = _variables(binding)
        others = [self._atom(OPEN + OPEN + CLOSED, variables) for _ in range(pick([0, 1, 1, 2]))]
        guards = [self._comparison(variables) for _ in range(pick([0, 0, 1, 2]))]
        terms = [
            (lambda counts, sign=sign: sign, atom, sign > 0)
            for sign, atoms in ((1, binding), (-1, others))
            for atom in dict.fromkeys(atoms)
        ]
        if self.portable:
            binding, others, guards = list(dict.fromkeys(binding)), list(dict.fromkeys(others)), guards[:1]
        # What must hold for the clause to be false. Each literal goes to the body as it is, or to the head negated.
        falsifiers = [*((str(atom), True) for atom in binding), *((str(atom), False) for atom in others)]
        falsifiers += [(guard.text, True) for guard in guards]
        self.rng.shuffle(falsifiers)
        cut = self.rng.randrange(len(falsifiers))
        body = pick([" & ", " && "]).join(self._literal(text, holds) for text, holds in falsifiers[:cut])
        head = pick([" | ", " || "]).join(self._literal(text, not holds) for text, holds in falsifiers[cut:])
        text = pick([f"{body} -> {head}", f"{body} >> {head}", f"{head} <- {body}", f"{head} << {body}"])
        return Rule(True, text if body else head, terms, lambda counts: 1 - len(set(binding)), guards)

    def _arithmetic(self):
        pick = self.rng.choice
        fresh = ["+R", "+S", "+W"]
        atoms = [self._atom(OPEN + OPEN + CLOSED, "XY", fresh=fresh) for _ in range(pick([1, 2, 2, 3]))]
        atoms = list(dict.fromkeys(atoms)) if self.portable else atoms
        summed = [argument[1:] for atom in atoms for argument in atom.arguments if argument.startswith("+")]
        relation = pick(["<=", ">=", "="])
        rule = Rule(False, equality=relation == "=")
        sign = -1 if relation == ">=" else 1
        constant = self._coefficient(summed)
        rule.constant = lambda counts: -sign * constant.value(counts)
        left, right = [], [constant.text]
        for atom in atoms:
            side = pick([left, right]) if left and not self.portable else left
            minus = bool(side) and pick([False, True])
            plain = self.portable and len(atoms) == 1
            factor, divisor = (None if plain else pick([None, self._coefficient(summed)]) for _ in range(2))
            divisor = divisor and Piece(f"@Max[1, {divisor.text}]", lambda counts, d=divisor: max(1, d.value(counts)))
            text = (f"{factor.text}{pick([' ', ' * '])}" if factor else "") + str(atom)
            text += f" / {divisor.text}" if divisor else ""
            if self.portable and divisor:
                text = f"({text})"
            side.append(f"{' - ' if minus else ' + ' * bool(side)}{text}")
            scale = sign * (-1 if minus else 1) * (1 if side is left else -1)
            rule.terms.append((_scaled(scale, factor, divisor), atom, True))
        if (variables := _variables(atoms)) and self.rng.random() < 0.3:
            rule.guards.append(self._comparison(variables))
            left.append(f" + ({rule.guards[0].text})")
        for name in summed:
            count = pick([0, 1] if self.portable else [0, 0, 1, 2])
            rule.filters += [(name, self._condition(name, variables, depth=2)) for _ in range(count)]
        rule.text = f"{''.join(left)} {relation} {''.join(right)}"
        return rule

    def _atom(self, predicates, variables, *, first=None, fresh=None):
        predicate = self.rng.choice(list(predicates))
        arguments = []
        for _ in range(ARITIES[predicate]):
            # LINQS sums a closed predicate over unlisted atoms too.
            if fresh and self.rng.random() < 0.3 and not (self.portable and predicate in CLOSED):
                arguments.append(fresh.pop())
            else:
                arguments.append(self.rng.choice([*CONSTANTS, "5"] if self.rng.random() < 0.1 else variables))
        return Atom(predicate, (first or arguments[0], *arguments[1:]))

    def _literal(self, text, positive):
        negations = self.rng.choice([0, 0, 0, 2]) + (not positive)
        wrapped = f"({text})" if negations or self.rng.random() < 0.2 else text
        return "".join(self.rng.choices("!~", k=negations)) + wrapped

    def _comparison(self, variables):
        left = self.rng.choice(variables)
        # LINQS cannot compare an integer id with a constant.
        constants = [] if self.portable and self.int_ids else [self.rng.choice([*CONSTANTS, "5"])]
        right = self.rng.choice([*variables, *variables, *constants])
        spelling = self.rng.choice(list(_COMPARATORS))
        order = int if self.int_ids else str
        return Piece(
            f"{left} {spelling} {_term(right)}",
            lambda binding: _COMPARATORS[spelling](order(binding[left]), order(binding.get(right, right))),
        )

    def _condition(self, summed, variables, depth):
        if depth and self.rng.random() < 0.4:
            symbol, combine = self.rng.choice([("&", all)] if self.portable else [("&", all), ("|", any)])
            parts = [self._condition(summed, variables, depth - 1) for _ in range(2)]
            text = f"({parts[0].text} {symbol} {parts[1].text})"
            return Piece(text, lambda binding: combine(part.value(binding) for part in parts))
        if self.rng.random() < 0.3:
            literal = self._comparison([summed, *variables])
        else:
            atom = self._atom(CLOSED, [summed, *variables], first=summed)
            literal = Piece(str(atom), lambda binding: self.values.get(atom.under(binding), 0) > 0)
        positive = self.rng.random() < 0.7
        return Piece(self._literal(literal.text, positive), lambda binding: literal.value(binding) == positive)

    def _coefficient(self, summed, depth=2):
        kind = self.rng.choice(["number", "number", "count", "operation", "extremum"] if depth else ["number", "count"])
        if kind == "count" and summed:
            name = self.rng.choice(summed)
            return Piece(f"|{name}|", lambda counts: counts[name])
        if kind in ("number", "count"):
            number = self.rng.choice(["0.5", "1", "2", "25e-2", "-1"])
            return Piece(number, lambda counts: float(number))
        left, right = (self._coefficient(summed, depth - 1) for _ in range(2))
        operations = {"({} + {})": operator.add, "({} - {})": operator.sub, "({} * {})": operator.mul}
        forms = operations if kind == "operation" else {"@Min[{}, {}]": min, "@Max({}, {})": max}
        form, function = self.rng.choice(list(forms.items()))
        return Piece(
            form.format(left.text, right.text), lambda counts: function(left.value(counts), right.value(counts))
        )


def _scaled(scale, factor, divisor):
    return lambda counts: scale * (factor.value(counts) if factor else 1) / (divisor.value(counts) if divisor else 1)


def _variables(atoms):
    return sorted({argument for atom in atoms for argument in atom.arguments if argument.isalpha()})


def _term(argument):
    return f"'{argument}'" if argument.isdigit() else argument
