"""What the panel may ask, and what it gets. docs/protocol.md describes the same, and a test keeps the two in step.

An atom is named by its text, `Knows("ann", "bob")`, which stays the same from run to run. A rule is named by its
position among the model's rules, from 0, which holds for one revision. All text is plain, never markup.
"""

from typing import Any, Literal, NamedTuple, NotRequired, TypedDict

PREFIX = "psl/viewer/"

Direction = Literal["up", "down"]
DecisionKind = Literal["fix", "prefer", "reject", "add", "release", "remove"]
RunName = str
"""`current`, `previous` (the run before it), `trial` (the last what-if), or `saved:` and a name."""


class Position(TypedDict):
    line: int
    character: int


class Range(TypedDict):
    start: Position
    end: Position


class Place(TypedDict):
    """An LSP location."""

    uri: str
    range: Range


class Part(TypedDict):
    """A piece of text. With `atom` it is a link."""

    text: str
    atom: NotRequired[str]


class Problem(TypedDict):
    """An error of the model. For a minimal conflict, `related` has its constraints and observations."""

    message: str
    place: Place | None
    related: list["Problem"]


class Failure(TypedDict):
    kind: Literal["no-run", "usage", "conflict", "model"]
    message: str
    problems: list[Problem]


class Reply(TypedDict):
    """Every answer has a result or a failure. `revision` grows whenever what the panel shows may have changed."""

    revision: int
    result: NotRequired[Any]
    failure: NotRequired[Failure]


class Nothing(TypedDict):
    pass


class Paged(TypedDict, total=False):
    offset: int
    limit: int


class AboutAtom(TypedDict):
    atom: str


class PredicateRow(TypedDict):
    name: str
    parameters: list[str]
    targets: int
    observations: int
    hasTruth: bool
    hidden: bool


class RunSummary(TypedDict):
    status: str
    objective: float
    targets: int
    groundRules: int
    seconds: float
    decisions: int


class Trial(TypedDict, total=False):
    """`values` is by atom. `weights` is by rule number, written as text as JSON requires. `off` are rule numbers."""

    values: dict[str, float]
    weights: dict[str, float]
    off: list[int]


class Overview(TypedDict):
    """`shown` is the run that all other requests describe, and None before the first."""

    shown: RunName | None
    summary: RunSummary | None
    trial: Trial | None
    predicates: list[PredicateRow]
    canUndo: bool
    canRedo: bool


class AtomsQuery(Paged, total=False):
    """`arguments` has a text to look for in each position of `predicate`. An empty one matches all."""

    search: str
    predicate: str
    arguments: list[str]
    kind: Literal["targets", "observations", "all"]
    sort: Literal["name", "belief", "error", "change"]
    descending: bool


class AtomRow(TypedDict):
    """`previous` is the value in the run before, if the atom has moved. `undecided` is None until it is known."""

    atom: str
    label: str
    value: float
    observed: bool
    truth: float | None
    previous: float | None
    undecided: bool | None
    decision: DecisionKind | None


class AtomsPage(TypedDict):
    total: int
    atoms: list[AtomRow]


class Reason(TypedDict):
    """One ground rule, in `words` and `raw`."""

    words: list[Part]
    raw: list[Part]
    state: Literal["violated", "binding", "slack"]
    distance: float
    force: float


class RuleHead(TypedDict):
    """A constraint has no `weight`. A rule that stands for the user's decisions has no `place`."""

    rule: int
    name: str
    description: str
    text: str
    weight: float | None
    squared: bool
    place: Place | None


class ReasonGroup(RuleHead):
    """The groundings of one rule that push an atom one way. `reasons` are the strongest of `total`."""

    direction: Direction
    force: float
    total: int
    active: int
    reasons: list[Reason]


class Explanation(AtomRow):
    """`up` answers "Why is the value not lower?", and `down` "Why is the value not higher?".

    `boundForce` is what the limit 0 (upward, positive) or 1 (downward, negative) adds to balance them.
    """

    sentence: str
    place: Place | None
    up: list[ReasonGroup]
    down: list[ReasonGroup]
    boundForce: float


class ReasonsQuery(Paged):
    atom: str
    rule: int
    direction: Direction


class ReasonsPage(TypedDict):
    total: int
    reasons: list[Reason]


class AtomRange(TypedDict):
    low: float
    high: float
    undecided: bool


class Link(TypedDict):
    """One step of a chain: the strongest rule behind an atom, and the other atoms in it."""

    atom: AtomRow
    rule: RuleHead
    direction: Direction
    reason: Reason
    sources: list[AtomRow]


class Chain(TypedDict):
    links: list[Link]


class GraphQuery(TypedDict):
    """The ground rules of all these atoms, and the atoms in those. `limit` caps the ground rules of each."""

    atoms: list[str]
    limit: NotRequired[int]


class RuleNode(TypedDict):
    """`id` is the same in every graph and run that holds this ground rule."""

    id: str
    rule: int
    name: str
    text: str
    hard: bool
    state: Literal["violated", "binding", "slack"]
    distance: float


class GraphEdge(TypedDict):
    groundRule: str
    atom: str
    direction: Direction
    force: float
    active: bool


class Graph(TypedDict):
    """`omitted` ground rules were past the limit."""

    atoms: list[AtomRow]
    groundRules: list[RuleNode]
    edges: list[GraphEdge]
    omitted: int


class Text(TypedDict):
    text: str


class RuleRow(RuleHead):
    """`distance` and `cost` are totals. A rule is `off` in a what-if, or as a duplicate."""

    off: bool
    groundings: int
    active: int
    violated: int
    distance: float
    meanDistance: float
    cost: float


class Rules(TypedDict):
    rules: list[RuleRow]


class GroundRulesQuery(Paged):
    """The most violated come first."""

    rule: int


class Cursor(TypedDict):
    """A line, from 0, of a rule file, config or data file."""

    uri: str
    line: int


class Subject(TypedDict):
    rule: int | None
    atom: str | None


class DecideParams(TypedDict):
    """In `atom`, `*` stands for any constant. Without a value, `fix` holds the present beliefs, `prefer` means 1, and
    `add` makes a target. `release` lifts fixes, preferences and rejections, and `remove` takes back an addition.
    """

    kind: DecisionKind
    atom: str
    value: NotRequired[float | None]


class DecisionRow(TypedDict):
    """`atoms` is how many it governs in the current run: 0 if they no longer exist, and None with no run."""

    kind: DecisionKind
    atom: str
    value: float | None
    atoms: int | None


class Decisions(TypedDict):
    total: int
    decisions: list[DecisionRow]


class CompareQuery(Paged, total=False):
    """By default the shown run is compared with the one that it came from."""

    before: RunName
    after: RunName


class Move(TypedDict):
    """An atom that one run lacks has no value there."""

    atom: str
    before: float | None
    after: float | None


class Comparison(TypedDict):
    """`moves` is a page of the `total` that moved, furthest first. `undecided` more differ, but are not fixed by the
    rules in one of the runs.
    """

    before: RunSummary
    after: RunSummary
    total: int
    moves: list[Move]
    undecided: int


class Named(TypedDict):
    name: str


class ShowParams(TypedDict):
    run: RunName


class SavedRun(RunSummary):
    """`savedAt` is in ISO 8601."""

    name: str
    savedAt: str


class SavedRuns(TypedDict):
    runs: list[SavedRun]


class ExportParams(TypedDict):
    """The URI of a folder."""

    folder: str


class Exported(TypedDict):
    """The URI of the config that was written."""

    config: str


class Request(NamedTuple):
    """A request that `changes` something answers with a new revision, and may take as long as a run."""

    params: type
    result: type
    changes: bool = False


REQUESTS = {
    "overview": Request(Nothing, Overview),
    "atoms": Request(AtomsQuery, AtomsPage),
    "explanation": Request(AboutAtom, Explanation),
    "reasons": Request(ReasonsQuery, ReasonsPage),
    "range": Request(AboutAtom, AtomRange),
    "chain": Request(AboutAtom, Chain),
    "graph": Request(GraphQuery, Graph),
    "graphml": Request(GraphQuery, Text),
    "rules": Request(Nothing, Rules),
    "groundRules": Request(GroundRulesQuery, ReasonsPage),
    "subject": Request(Cursor, Subject),
    "decisions": Request(Paged, Decisions),
    "decide": Request(DecideParams, Overview, changes=True),
    "undo": Request(Nothing, Overview, changes=True),
    "redo": Request(Nothing, Overview, changes=True),
    "whatIf": Request(Trial, Overview, changes=True),
    "compare": Request(CompareQuery, Comparison),
    "show": Request(ShowParams, Overview, changes=True),
    "runs": Request(Nothing, SavedRuns),
    "saveRun": Request(Named, SavedRuns),
    "deleteRun": Request(Named, SavedRuns),
    "export": Request(ExportParams, Exported),
}
