"""What explanations are made of. Everything here pickles, and `dataclasses.asdict` makes it ready for JSON.

An atom is named by its text, as in `Knows("ann", "bob")`, which holds from run to run. The numbers of rules and of
ground rules hold for one run only. Every string may contain the user's text, and none is markup.
"""

from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

Direction = Literal["up", "down"]
State = Literal["violated", "binding", "slack"]
Item = TypeVar("Item")


@dataclass(frozen=True)
class Piece:
    """Plain text, which is a link if it has an `atom`."""

    text: str
    atom: str | None = None


Text = tuple[Piece, ...]


def plain(text: Text) -> str:
    return "".join(piece.text for piece in text)


@dataclass(frozen=True)
class Place:
    """Lines and columns count from 1, as readers do."""

    path: str
    line: int
    column: int


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: tuple[Item, ...]
    offset: int
    total: int


@dataclass(frozen=True)
class AtomView:
    """`label` is the atom in its author's words, if it has any, and `words` is its value in graded words.

    `place` is its data row. An atom that the user added has none, and neither has an unlisted one, which is 0.
    `undecided` is None until the explainer has been asked for the atom's range or for all undecided atoms. In a very
    large tie, only its range may tell.
    """

    atom: str
    predicate: str
    arguments: tuple[str, ...]
    label: str
    kind: Literal["target", "observed", "unlisted"]
    value: float
    words: str
    truth: float | None
    undecided: bool | None
    place: Place | None


@dataclass(frozen=True)
class RuleView:
    """`number` is its index in `Grounding.rules`. `label` is its `name`, or else like `rule 3`.

    A constraint has no `weight`, and a rule that stands for a decision of the user has no `place`.
    """

    number: int
    name: str
    label: str
    text: str
    description: str
    weight: float | None
    squared: bool
    place: Place | None


@dataclass(frozen=True)
class GroundRuleView:
    """`raw` is the rule with constants and values, and `arithmetic` works out its distance and cost.

    Of a long sum, `atoms` has only the greatest.
    """

    row: int
    rule: RuleView
    state: State
    active: bool
    distance: float
    cost: float
    raw: Text
    arithmetic: str
    atoms: tuple[AtomView, ...]


@dataclass(frozen=True)
class Reason:
    """One ground rule as one atom feels it. An equality is a reason in both directions, with force in one at most.

    `opening` is the rule's description, with this grounding's constants if the author asked for them.
    """

    ground: GroundRuleView
    direction: Direction
    force: float
    opening: str
    particulars: Text


@dataclass(frozen=True)
class ReasonGroup:
    """The groundings of one rule that press one way. The totals cover all, and `reasons` has the first few.

    The `active` ones come first, by force, so the inactive ones are the pages from that offset on.
    """

    rule: RuleView
    count: int
    active: int
    violated: int
    force: float
    cost: float
    reasons: tuple[Reason, ...]


@dataclass(frozen=True)
class Side:
    """All that presses one way, strongest first. `force` is that of the rules, and `bound_force` that of 0 or 1.

    For a target, the two add up to the same on both sides.
    """

    direction: Direction
    question: str
    answer: str
    force: float
    bound_force: float
    groups: tuple[ReasonGroup, ...]


@dataclass(frozen=True)
class Range:
    """The values that an atom takes over all optimal solutions."""

    low: float
    high: float
    undecided: bool
    sentence: str


@dataclass(frozen=True)
class Push:
    """The net force on a target of the ground rules that it shares with an observation."""

    atom: AtomView
    direction: Direction
    force: float


@dataclass(frozen=True)
class Explanation:
    """`range` is None until the explainer has been asked for it. Only an observation `pushes`."""

    atom: AtomView
    sentence: str
    range: Range | None
    down: Side
    up: Side
    pushes: Page[Push]


@dataclass(frozen=True)
class Link:
    """The reason presses on the atom, and holds the atom of the next link."""

    atom: AtomView
    reason: Reason


@dataclass(frozen=True)
class Chain:
    """The way of a force to the first link's atom, traced back. `observations` are those of all its ground rules."""

    direction: Direction
    links: tuple[Link, ...]
    observations: tuple[AtomView, ...]
    ending: Text


@dataclass(frozen=True)
class Glance:
    """An atom in brief, with the strongest active reason each way. An observation has none."""

    atom: AtomView
    sentence: str
    up: Reason | None
    down: Reason | None


@dataclass(frozen=True)
class Edge:
    """`direction` is that of the force. An equality presses `both` ways."""

    row: int
    atom: str
    direction: Direction
    both: bool
    force: float
    active: bool


@dataclass(frozen=True)
class Graph:
    """`omitted` says, for each atom that was asked for, how many of its ground rules are left out."""

    atoms: tuple[AtomView, ...]
    ground_rules: tuple[GroundRuleView, ...]
    edges: tuple[Edge, ...]
    omitted: dict[str, int]


@dataclass(frozen=True)
class PredicateSummary:
    name: str
    parameters: tuple[str, ...]
    description: str
    targets: int
    observations: int
    has_truth: bool
    hidden: bool


@dataclass(frozen=True)
class RuleSummary:
    """`distance` is the total dissatisfaction, before weighting and squaring."""

    rule: RuleView
    groundings: int
    active: int
    violated: int
    distance: float
    mean_distance: float
    cost: float


@dataclass(frozen=True)
class AtomQuery:
    """Each word of `search` must be part of the predicate's name or of an argument, whatever its case.

    `arguments` filters by position, and an empty one lets all pass. Hidden predicates are listed only by name.
    The `error` is the distance from the truth, and atoms without one come last.
    """

    search: str = ""
    predicate: str = ""
    arguments: tuple[str, ...] = ()
    kind: Literal["all", "targets", "observations", "undecided"] = "all"
    sort: Literal["name", "belief", "error"] = "name"
    descending: bool = False
