"""What the server adds to LSP. `docs/protocol.md` describes it, and a test keeps the two in step."""

from typing import TYPE_CHECKING, Literal, TypedDict

if TYPE_CHECKING:
    from psl_lsp.api.run import Summary

RUN_INFERENCE = "psl.runInference"
CANCEL_INFERENCE = "psl.cancelInference"
LEARN_WEIGHTS = "psl.learnWeights"
CHOOSE_CONFIG = "psl.chooseConfig"

OPEN_ATOM = "psl.openAtom"
OPEN_RULE = "psl.openRule"

STATUS = "psl/status"
MODEL = "psl/model"

RunState = Literal["idle", "running", "done", "stale", "failed"]


class Options(TypedDict, total=False):
    trusted: bool
    live: Literal["auto", "on", "off"]
    commands: list[str]


class RunOptions(TypedDict, total=False):
    decisions: bool
    unasked: bool


class FileChange(TypedDict):
    uri: str
    before: str
    after: str


class LearnResult(TypedDict):
    message: str
    changes: list[FileChange]


class StatusParams(TypedDict):
    model: str
    files: list[str]
    state: RunState
    message: str
    summary: "Summary | None"
    live: bool
    run: int


class ModelParams(TypedDict):
    uri: str


class ModelResult(TypedDict):
    model: str
    config: str | None
    candidates: list[str]
