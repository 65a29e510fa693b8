"""What a package declares to offer a pipeline, and how we find it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from psl_lsp.diagnostics import UsageError, listed

if TYPE_CHECKING:
    from psl_lsp.api.pipelines.runner import Runner

ENTRY_POINTS = "psl_lsp.pipelines"

Options = Mapping[str, Any]
"""The options that are set, by name. Each is a `str`, an absolute `Path` or a tuple of `str`, as its kind says."""

Report = TypeVar("Report")


@dataclass(frozen=True)
class PipelineOption:
    """A text with `choices` must be one of them.

    `offered` lists the values that the input has room for, each with a label, for an editor to choose from. It gets the
    options that are set so far. `files` lists the other files that are read through a path, such as those in a folder.
    An editor marks the results stale when one of them changes.
    """

    name: str
    kind: Literal["text", "path", "texts"]
    description: str
    required: bool = False
    choices: tuple[str, ...] = ()
    offered: Callable[[Options], Mapping[str, str]] | None = None
    files: Callable[[Path], Iterable[Path]] | None = None


@dataclass(frozen=True, eq=False)
class Phase:
    """`name` is the stem of the phase's config, and `rules` the file that a project gets a copy of.

    `predicates` gives each its arity. `twins` names, for some of them, a closed predicate that holds at 1 for each of
    their listed atoms, also for those that the user adds. Twins need no declaration and no data.
    `judgements` are predicates that no rule uses: the user adds their atoms for the pipeline itself to read.
    """

    name: str
    title: str
    rules: Path
    predicates: Mapping[str, int]
    twins: Mapping[str, str] = field(default_factory=dict)
    judgements: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Pipeline(Generic[Report]):
    """`name` is that of the entry point. `run` solves the `phases` in their order, and returns plain JSON-ready data.

    `write` saves that report as files in a folder.
    """

    name: str
    title: str
    options: Sequence[PipelineOption]
    phases: Callable[[Options], Sequence[Phase]]
    run: Callable[["Runner"], Report]
    write: Callable[[Report, Path], None]


def pipeline_names() -> list[str]:
    from importlib.metadata import entry_points

    return sorted(entry_points(group=ENTRY_POINTS).names)


def find_pipeline(name: str) -> Pipeline[Any]:
    """Only installed packages are asked, so a name from a project file can never run the project's own code."""
    from importlib.metadata import entry_points

    installed = entry_points(group=ENTRY_POINTS)
    if name not in installed.names:
        names = listed([f"`{known}`" for known in sorted(installed.names)]) or "none"
        raise UsageError(f"No installed package has the pipeline `{name}`. Installed: {names}.")
    pipeline: Pipeline[Any] = installed[name].load()
    return pipeline
