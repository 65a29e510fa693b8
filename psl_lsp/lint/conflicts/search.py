"""The search for contradictions: breadth first, within a budget, and only where an edit has changed something."""

from collections import ChainMap, defaultdict, deque
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

from psl_lsp.engine import MAX_VIOLATION
from psl_lsp.lint.conflicts.derivations import Derivation, start_from
from psl_lsp.lint.conflicts.inequalities import Inequality, inequalities_of, over_all_summands
from psl_lsp.lint.conflicts.quantities import Quantity
from psl_lsp.lint.conflicts.terms import Summed
from psl_lsp.syntax.tree import Atom, Rule

MAX_USES = 16
# The attempts to cancel two quantities that a group of connected rules gets, besides one for each rule.
STEPS = 1_000
MAX_ADDENDS = 50
MAX_CONTRADICTIONS = 50

_STEPS_TO_SIMPLIFY = 40

_Group = tuple[Rule, ...]
_Place = tuple[Inequality, int]

_recent: deque[dict[_Group, list[Derivation]]] = deque(maxlen=8)


@lru_cache(maxsize=8)
def contradictions(constraints: _Group) -> list[Derivation]:
    """The result depends on the rules and their order alone, whatever has been cached."""
    known = ChainMap(*_recent)
    found = {group: known[group] if group in known else _search(group) for group in _connected(constraints)}
    _recent.appendleft(found)
    return list(islice(chain.from_iterable(found.values()), MAX_CONTRADICTIONS))


def _connected(constraints: _Group) -> list[_Group]:
    """The groups that shared predicates make."""
    leaders: dict[str, str] = {}

    def leader_of(key: str) -> str:
        while (parent := leaders.get(key, key)) != key:
            leaders[key] = key = leaders.get(parent, parent)
        return key

    # Generated models have thousands of constraints on the same few predicates.
    kinds = {rule.signatures for rule in constraints}
    for (first, _), *others in kinds:
        for key, _ in others:
            leaders[leader_of(key)] = leader_of(first)
    leader_by_kind = {kind: leader_of(min(kind)[0]) for kind in kinds}
    groups = defaultdict(list)
    for rule in constraints:
        groups[leader_by_kind[rule.signatures]].append(rule)
    return list(map(tuple, groups.values()))


def _search(group: _Group) -> list[Derivation]:
    return [_simplified(found) for found in islice(_contradictions(group, STEPS + len(group)), MAX_CONTRADICTIONS)]


def _simplified(found: Derivation) -> Derivation:
    """A detour may have come to its end before the direct way did."""
    for rule in found.rules if len(found.uses) > 2 else ():
        if rule in found.rules:
            others = tuple(other for other in found.rules if other is not rule)
            found = next(_contradictions(others, _STEPS_TO_SIMPLIFY), found)
    return found


def _contradictions(group: _Group, steps: int) -> Iterator[Derivation]:
    inequalities = [found for rule in group if len(rule.all(Atom)) <= MAX_ADDENDS for found in inequalities_of(rule)]
    # Every contradiction needs an inequality that fails with all atoms at 0. Logical rules never do.
    if not any(inequality.constant > MAX_VIOLATION for inequality in inequalities):
        return
    inequalities += _for_sums(inequalities)
    partners = _Partners(inequalities)
    searches = deque((seed, _attempts(seed, partners)) for seed in inequalities if seed.constant > MAX_VIOLATION)
    blamed: set[Rule] = set()
    # The searches take turns, so that one that never ends cannot starve the others.
    while searches and steps:
        seed, attempts = search = searches.popleft()
        if seed.rule in blamed or (outcome := next(attempts, False)) is False:
            continue
        steps -= 1
        if isinstance(outcome, Derivation):
            yield outcome
            blamed.update(outcome.rules)
        else:
            searches.append(search)


def _for_sums(inequalities: list[Inequality]) -> list[Inequality]:
    patterns: dict[str, dict[object, Quantity]] = defaultdict(dict)
    for quantity, _ in chain.from_iterable(inequality.addends for inequality in inequalities):
        if quantity.kind != "atom":
            summed = tuple(term for term in quantity.arguments if isinstance(term, Summed))
            patterns[quantity.predicate][quantity.kind, summed] = quantity
    return [
        lifted
        for inequality in inequalities
        for position, (quantity, _) in enumerate(inequality.addends)
        if quantity.kind == "atom"
        for pattern in patterns[quantity.predicate].values()
        for lifted in over_all_summands(inequality, position, pattern)
    ]


class _Partners:
    """The addends of all inequalities, by predicate and sign, and then by the constant at each position."""

    def __init__(self, inequalities: list[Inequality]) -> None:
        self._all: dict[tuple[str, bool], list[_Place]] = defaultdict(list)
        self._by_constant: dict[tuple[str, bool, int], dict[str | None, list[_Place]]] = {}
        for inequality in sorted(inequalities, key=lambda inequality: len(inequality.addends)):
            for position, (quantity, coefficient) in enumerate(inequality.addends):
                self._all[quantity.predicate, coefficient > 0].append((inequality, position))

    def of(self, goal: Quantity, coefficient: float) -> Iterator[_Place]:
        """Those of the other sign that might unify with a quantity."""
        options = [(self._all[goal.predicate, coefficient < 0], list[_Place]())]
        for position, term in enumerate(goal.arguments):
            if isinstance(term, str):
                places = self._at(goal.predicate, coefficient < 0, position)
                options.append((places[term], places[None]))
        return chain(*min(options, key=lambda lists: len(lists[0]) + len(lists[1])))

    def _at(self, predicate: str, positive: bool, column: int) -> dict[str | None, list[_Place]]:
        if (predicate, positive, column) not in self._by_constant:
            places = self._by_constant[predicate, positive, column] = defaultdict(list)
            for inequality, position in self._all[predicate, positive]:
                term = inequality.addends[position][0].arguments[column]
                places[term if isinstance(term, str) else None].append((inequality, position))
        return self._by_constant[predicate, positive, column]


def _attempts(seed: Inequality, partners: _Partners) -> Iterator[Derivation | None]:
    """Yields once for each step: a contradiction, or None."""
    first = start_from(seed)
    pending, seen = deque([first] if first else []), set()
    while pending:
        current = pending.popleft()
        if current is not first:
            if (key := current.key()) in seen:
                continue
            seen.add(key)
        for derived in _successors(current, partners):
            yield derived if derived and derived.is_contradiction else None
            if derived and not derived.is_vacuous and len(derived.addends) <= MAX_ADDENDS:
                pending.append(derived)


def _successors(current: Derivation, partners: _Partners) -> Iterator[Derivation | None]:
    last = current.uses[-1].inequality
    for rest, goal in current.goals():
        coefficient = rest.addends[goal]
        for partner, size in rest.addends.items():
            if partner.predicate == goal.predicate and size * coefficient < 0:
                yield rest.cancelling(goal, partner)
        if len(current.uses) < MAX_USES:
            for inequality, position in partners.of(goal, coefficient):
                # The two sides of an equality on one quantity would only undo each other.
                if inequality.rule is not last.rule or len(last.addends) > 1 or len(current.uses) > 1:
                    yield rest.adding(goal, inequality, position)
