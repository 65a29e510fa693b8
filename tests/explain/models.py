"""Models to explain."""

import random

import psl_lsp
from psl_lsp.explain.views import AtomQuery, plain
from tests.fixtures import write_model

_RULES = [
    "{w}: E(X) -> P(X){s}",
    "{w}: !P(X){s}",
    "{w}: !Q(X, Y){s}",
    "{w}: L(X, Y) & P(X) -> P(Y){s}",
    "{w}: L(X, Y) & !P(X) -> Q(X, Y) | P(Y){s}",
    "{w}: Q(X, Y) & Q(Y, Z) -> Q(X, Z){s}",
    "{w}: Q(X, Y) & E(Y) -> !P(X){s}",
    "{w}: P(X) -> E(X){s}",
    "{w}: P(X) = Q(X, +Y) / |Y|{s}",
    "{w}: 2 P(X) - Q(X, Y) >= L(X, Y){s}",
    "{w}: L(X, +Y) / |Y| <= P(X){s}",
    "{w}: P(X) <- Q(X, 'a') & ~~E(X) & E(X) & !(X % 'b'){s}",
    "{w}: L(X, Y) & P(X) & P(Y) -> !Q(X, Y) | (X == Y){s}",
    "{w}: Q(+X, Y) - Q(Y, +Z) = 0{s} {{Z: E(Z)}}",
    "{w}: Q(+X, +Y) / 9 + P('a') /* a\n comment */ >= 0.9{s}",
    "Q(X, +Y) = 1 .",
    "Q(X, Y) = Q(Y, X) .",
    "P(+X) <= 2 .",
]


def solved(folder, rules, observed=None, targets=None):
    return psl_lsp.infer(write_model(folder, rules, observed, targets))


def random_result(folder, seed):
    choose = random.Random(seed)
    rules = [
        rule.format(w=choose.choice([0, 0.1, 0.4, 1, 2, 7]), s=choose.choice(["", " ^2"]))
        for rule in choose.sample(_RULES, choose.randint(3, 8))
    ]
    pairs = [f"{x} {y}" for x in "abc" for y in "abc"]
    observed = {
        "E/1": ";".join(f"{x} {choose.choice([0, 0.3, 0.8, 1])}" for x in "abc"),
        "L/2": ";".join(f"{pair} {choose.choice([0.2, 0.6, 1])}" for pair in choose.sample(pairs, 5)),
    }
    return solved(folder, "\n".join(rules), observed, {"P/1": "a; b; c", "Q/2": ";".join(pairs)})


def atoms_of(result, kind):
    return result.explainer.atoms(AtomQuery(kind=kind), limit=1000).items


def reasons_of(result, atom, direction=None):
    explanation = result.explain(atom, per_group=1000)
    sides = [side for side in (explanation.down, explanation.up) if direction in (None, side.direction)]
    return [reason for side in sides for group in side.groups for reason in group.reasons]


def said(result, atom, direction, rule=0):
    """The particulars of the strongest grounding of a rule."""
    return plain(result.explainer.reasons(atom, rule, direction).items[0].particulars)
