"""What the panel may ask, and what it gets. docs/protocol.md lists the same requests, and a test keeps it so.

Results are dataclasses, from here and from `psl_lsp.explain.views`. In JSON their fields are in camelCase, and each
`AtomView` has one more, `decision`: the kind of the decision that governs the atom, or null.

An atom is named by its text, `Knows("ann", "bob")`, which stays the same from run to run. The numbers of rules and of
ground rules hold for one revision. All text is plain, never markup.
"""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict

from psl_lsp.explain import views
from psl_lsp.explain.views import Direction, Page, Place
from psl_lsp.model.decisions import Kind

PREFIX = "psl/viewer/"
MAX_PAGE = 10_000

RunName = str
"""`current`, `previous` (the run before it), `trial` (the last what-if), or `saved:` and a name."""


class Params(TypedDict):
    """`model` is the URI of any file of the model."""

    model: str


class Paged(Params, total=False):
    offset: int
    limit: int


class AtomParams(Params):
    atom: str


class AtomsParams(Paged, total=False):
    """The fields of `AtomQuery`."""

    search: str
    predicate: str
    arguments: list[str]
    kind: Literal["all", "targets", "observations", "undecided"]
    sort: Literal["name", "belief", "error"]
    descending: bool


class ReasonsParams(Paged):
    atom: str
    rule: int
    direction: Direction


class GraphParams(Params):
    """To expand a graph, ask again with more atoms. `limit` caps the ground rules of each."""

    atoms: list[str]
    limit: NotRequired[int]


class GroundRulesParams(Paged):
    rule: int


class CursorParams(Params):
    """A place in a rule file, config or data file, counted from 0."""

    uri: str
    line: int
    character: NotRequired[int]


class DecideParams(Params):
    """In `atom`, `*` stands for any constant.

    Without a value, `fix` holds the present beliefs, `prefer` means 1, and `add` makes a target. `release` lifts
    fixes, preferences and rejections, and `remove` takes back an addition.
    """

    kind: Kind
    atom: str
    value: NotRequired[float | None]


class WhatIfParams(Params, total=False):
    """`values` is by atom, and `weights` by rule number. The rules that are `off` stay listed, with the weight 0.

    A trial always starts from the current run, whose rule numbers it keeps.
    """

    values: dict[str, float]
    weights: dict[str, float]
    off: list[int]


class CompareParams(Paged, total=False):
    """By default the shown run is compared with `current`, and that with `previous`."""

    before: RunName
    after: RunName


class MetricParams(Params, total=False):
    metric: str


class ShowParams(Params):
    run: RunName


class NameParams(Params):
    name: str


class ExportParams(Params):
    """`folder` is a URI."""

    folder: str


@dataclass(frozen=True)
class Problem:
    """An error of the model. For a minimal conflict, `related` has its constraints and observations."""

    message: str
    place: Place | None
    related: tuple["Problem", ...]


@dataclass(frozen=True)
class Failure:
    kind: Literal["no-run", "usage", "conflict", "model"]
    message: str
    problems: tuple[Problem, ...] = ()


class Reply(TypedDict):
    """Has a result or a `Failure`. `revision` grows whenever the shown run changes: drop replies with a lower one."""

    revision: int
    result: NotRequired[Any]
    failure: NotRequired[Any]


@dataclass(frozen=True)
class RunSummary:
    """`decisions` is how many of the user's decisions shaped the run."""

    status: str
    objective: float | None
    targets: int
    ground_rules: int
    seconds: float
    decisions: int


@dataclass(frozen=True)
class Trial:
    values: dict[str, float]
    weights: dict[str, float]
    off: tuple[int, ...]


@dataclass(frozen=True)
class Overview:
    """`shown` is the run that the other requests describe, and None before the first. `trial` is given while shown."""

    shown: RunName | None
    summary: RunSummary | None
    trial: Trial | None
    predicates: tuple[views.PredicateSummary, ...]
    has_previous: bool
    can_undo: bool
    can_redo: bool


@dataclass(frozen=True)
class Subject:
    """What the cursor is on."""

    rule: int | None
    atom: str | None


@dataclass(frozen=True)
class DecisionView:
    """`atoms` is how many it governs in the current run: 0 if they no longer exist, and None if that is not known."""

    kind: Kind
    atom: str
    value: float | None
    atoms: int | None


@dataclass(frozen=True)
class Move:
    """An atom has no value in a run that lacks it."""

    atom: str
    before: float | None
    after: float | None


@dataclass(frozen=True)
class Comparison:
    """The furthest moves come first. `undecided` more atoms differ, but one of the runs leaves them open."""

    before: RunSummary
    after: RunSummary
    moves: Page[Move]
    undecided: int


@dataclass(frozen=True)
class SavedRun:
    """`saved_at` is in ISO 8601."""

    name: str
    saved_at: str
    summary: RunSummary


@dataclass(frozen=True)
class Score:
    """`before` is its value in the run that `compare` would compare with. The `primary` one guides learning."""

    predicate: str
    family: str
    metric: str
    value: float
    before: float | None
    lower_is_better: bool
    primary: bool


@dataclass(frozen=True)
class Contribution:
    """`without` is the metric with the rule switched off. A positive `gain` means that the rule helps."""

    rule: views.RuleView
    metric: str
    without: float
    gain: float


class Request(NamedTuple):
    """A request that `runs` makes a new current run, and takes as long."""

    params: type
    result: object
    runs: bool = False


REQUESTS = {
    "overview": Request(Params, Overview),
    "atoms": Request(AtomsParams, Page[views.AtomView]),
    "explanation": Request(AtomParams, views.Explanation),
    "reasons": Request(ReasonsParams, Page[views.Reason]),
    "range": Request(AtomParams, views.Range),
    "chains": Request(AtomParams, tuple[views.Chain, ...]),
    "graph": Request(GraphParams, views.Graph),
    "graphml": Request(GraphParams, str),
    "rules": Request(Params, tuple[views.RuleSummary, ...]),
    "groundRules": Request(GroundRulesParams, Page[views.GroundRuleView]),
    "subject": Request(CursorParams, Subject),
    "decisions": Request(Paged, Page[DecisionView]),
    "decide": Request(DecideParams, Overview, runs=True),
    "undo": Request(Params, Overview, runs=True),
    "redo": Request(Params, Overview, runs=True),
    "whatIf": Request(WhatIfParams, Overview),
    "compare": Request(CompareParams, Comparison),
    "scores": Request(Params, tuple[Score, ...]),
    "contributions": Request(MetricParams, tuple[Contribution, ...]),
    "show": Request(ShowParams, Overview),
    "runs": Request(Params, tuple[SavedRun, ...]),
    "saveRun": Request(NameParams, tuple[SavedRun, ...]),
    "deleteRun": Request(NameParams, tuple[SavedRun, ...]),
    # Answers with the path of the config that was written.
    "export": Request(ExportParams, str),
}
