"""The small TOML file that names a project's pipeline and options."""

import re
import tomllib
from pathlib import Path
from typing import Any

from psl_lsp.api.pipelines.definition import Options, Pipeline, PipelineOption, find_pipeline
from psl_lsp.diagnostics import Diagnostic, ModelError, UsageError, listed
from psl_lsp.files import absolute, read_source, relative
from psl_lsp.settings import locate_setting, toml_error
from psl_lsp.source import Source
from psl_lsp.spelling import nearest
from psl_lsp.writing import replace_files

SUFFIX = ".pipeline.toml"
_EXPECTED = {"text": "a text in quotes", "path": "a path in quotes", "texts": 'a list such as ["a", "b"]'}


def project_files(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"*{SUFFIX}"))


def read_project_file(path: Path) -> tuple[Pipeline[Any], Options]:
    """Raises `ModelError`, with the place of each fault."""
    source = read_source(path)
    try:
        table = tomllib.loads(source.text)
    except (ValueError, RecursionError) as error:
        raise ModelError([toml_error(source, error)]) from None
    if not isinstance(name := table.pop("pipeline", None), str):
        raise ModelError([_invalid(source, "pipeline", 'A project file needs a line like `pipeline = "NAME"`.')])
    try:
        pipeline = find_pipeline(name)
    except UsageError as error:
        raise ModelError([_invalid(source, "pipeline", str(error))]) from None
    if faults := _faults(pipeline, table):
        raise ModelError(_invalid(source, key, message) for key, message in faults.items())
    return pipeline, checked_options(pipeline, table, path.parent)


def checked_options(pipeline: Pipeline[Any], given: Options, folder: Path) -> Options:
    """Paths count from `folder`. An option that is None or empty is not set. Raises `UsageError`."""
    given = {name: value for name, value in given.items() if value not in (None, "", [], ())}
    if faults := _faults(pipeline, given):
        raise UsageError("\n".join(faults.values()))
    convert: dict[str, Any] = {"text": str, "texts": tuple, "path": lambda path: absolute(folder / path)}
    return {
        option.name: convert[option.kind](given[option.name]) for option in pipeline.options if option.name in given
    }


def write_project_file(path: Path, pipeline: Pipeline[Any], options: Options) -> None:
    """An existing file keeps its comments. A new one describes each option."""
    import tomlkit

    source = read_source(path) if path.exists() else Source(path, "")
    document = tomlkit.parse(source.text)
    document["pipeline"] = pipeline.name
    for option in pipeline.options:
        if not source.text:
            document.add(tomlkit.nl()).add(tomlkit.comment(f"{option.name}: {option.description}"))
        if (value := options.get(option.name)) is None:
            document.pop(option.name, None)
        else:
            document[option.name] = relative(value, path.parent) if option.kind == "path" else value
    replace_files({path: re.sub(r"\r?\n", source.newline, tomlkit.dumps(document))})


def _faults(pipeline: Pipeline[Any], given: Options) -> dict[str, str]:
    known = {option.name: option for option in pipeline.options}
    faults = {name: f"`{name}` is missing. {known[name].description}" for name in known if known[name].required}
    for name, value in given.items():
        if name not in known:
            meant = [found] if (found := nearest(name, known)) else known
            faults[name] = f"Unknown option `{name}`. Did you mean {listed([f'`{one}`' for one in meant], 'or')}?"
        elif not _fits(option := known[name], value):
            choices = listed([f'"{choice}"' for choice in option.choices], "or")
            faults[name] = f"`{name}` must be {choices or _EXPECTED[option.kind]}."
        else:
            faults.pop(name, None)
    return faults


def _fits(option: PipelineOption, value: object) -> bool:
    if option.kind == "texts":
        return isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)
    if option.kind == "path":
        return isinstance(value, str | Path) and "\0" not in str(value)
    return isinstance(value, str) and (not option.choices or value in option.choices)


def _invalid(source: Source, key: str, message: str) -> Diagnostic:
    return Diagnostic("bad-settings", "error", message, locate_setting(source, key))
