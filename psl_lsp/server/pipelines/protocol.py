"""What a client may ask about projects, and what it gets. docs/protocol.md lists the same, and a test keeps it so."""

from typing import Any, Literal, NotRequired, TypedDict

from psl_lsp.model.decisions import Kind
from psl_lsp.server.messages import RunState

PREFIX = "psl/pipeline/"
STATUS = PREFIX + "status"

Values = dict[str, Any]
"""Options by name. Each is a text, a list of texts, an absolute path, or null to unset it."""


class NoParams(TypedDict):
    pass


class CreateParams(TypedDict):
    pipeline: str
    folder: str
    options: Values


class ChoicesParams(TypedDict):
    """`options` need only be those from which the choices come, such as the path of the input."""

    pipeline: str
    option: str
    options: Values


class ProjectParams(TypedDict):
    """`uri` is that of the project file, or of the rules or the config of a phase."""

    uri: str


class RunParams(ProjectParams):
    """`options` are saved in the project file first."""

    options: NotRequired[Values]


class PhaseParams(ProjectParams):
    phase: str


class DecideParams(ProjectParams):
    """With `arguments`, `atom` is only the predicate. By default, `phase` is the first that has the predicate."""

    kind: Kind
    atom: str
    arguments: NotRequired[list[str]]
    value: NotRequired[float | None]
    phase: NotRequired[str]


class OptionView(TypedDict):
    """If `listed`, the request `choices` tells which values it can take."""

    name: str
    kind: Literal["text", "path", "texts"]
    description: str
    required: bool
    listed: bool


class PipelineView(TypedDict):
    name: str
    title: str
    options: list[OptionView]


class PhaseView(TypedDict):
    name: str
    title: str
    rules: str
    config: str


class ProjectView(TypedDict):
    file: str
    pipeline: PipelineView
    options: Values
    phases: list[PhaseView]


class Choice(TypedDict):
    value: str
    label: str


class DecisionView(TypedDict):
    phase: str
    kind: Kind
    atom: str
    value: float | None


class Findings(TypedDict):
    """`report` is the pipeline's own, unchanged. `warnings` are problems, as in a failure."""

    report: Any
    warnings: Any
    decisions: list[DecisionView]


class Status(TypedDict):
    """`phase` counts the phases that the run has begun, and `run` grows with each new report."""

    project: str
    state: RunState
    message: str
    phase: int
    run: int
