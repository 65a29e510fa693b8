"""Tool settings, from the nearest `psl-lsp.toml` or `[tool.psl-lsp]` in a `pyproject.toml`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from psl_lsp.diagnostics import Diagnostic, ModelError, errors_in, listed
from psl_lsp.files import Reader, absolute, named_path, read_source, relative, stamp_of
from psl_lsp.source import Location, Source, Span
from psl_lsp.spelling import nearest
from psl_lsp.writing import replace_files

SETTINGS_FILES = ("psl-lsp.toml", "pyproject.toml")

_MAX_REPORTED_KEYS = 20
_EXPECTED = {
    "select": "a list of diagnostic codes",
    "ignore": "a list of diagnostic codes",
    "exclude": "a list of file patterns",
    "max-groundings": "a number above 0",
    "configs": "a table that gives the path of a config for the path of a rule file",
}
_OUR_TABLE = re.compile(
    r"""^[ \t]*+\[?[ \t]*+(?:tool[ \t]*\.[ \t]*)?["']?psl-lsp["']?[ \t]*(?:[].]|=[ \t]*\{)""", re.MULTILINE
)


@dataclass(frozen=True)
class Settings:
    """`select` is None for all codes. `exclude` has patterns as in a `.gitignore` beside the settings file.

    `configs` has the config that was chosen for a rule file. `source` is None if there is no settings file.
    """

    source: Source | None = None
    select: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    max_groundings: int = 10_000_000
    configs: dict[Path, Path] = field(default_factory=dict)
    diagnostics: tuple[Diagnostic, ...] = ()


def load_settings(path: Path, read: Reader = read_source) -> Settings:
    """The settings that hold for a file or folder. An invalid setting keeps its default, and has a diagnostic."""
    for file in _settings_files(absolute(path)):
        try:
            settings = _parse(read(file))
        except ModelError as error:
            settings = None if _is_pyproject(file) else Settings(Source(file, ""), diagnostics=error.diagnostics)
        if settings:
            return settings
    return Settings()


def save_choice(rule_file: Path, config: Path, root: Path) -> Path:
    """Notes a rule file's config in the settings file that holds for it, or in a new one in `root`, and returns that.

    Raises `ModelError`, and leaves the file alone, if it has errors or cannot be written.
    """
    import tomlkit

    settings = load_settings(rule_file)
    if errors := errors_in(settings.diagnostics):
        raise ModelError(errors)
    rule_file, root = absolute(rule_file), absolute(root)
    source = settings.source or Source(
        (root if root in rule_file.parents else rule_file.parent) / SETTINGS_FILES[0], ""
    )
    folder = source.path.parent
    document: Any = tomlkit.parse(source.text)
    table = document["tool"]["psl-lsp"] if _is_pyproject(source.path) else document
    key, value = (relative(absolute(path), folder) for path in (rule_file, config))
    if "configs" not in table:
        # Under dotted keys or in an inline table, a table with a header of its own would end up elsewhere.
        has_header = table is document or "[tool.psl-lsp]" in source.text
        table["configs"] = tomlkit.table() if has_header else tomlkit.inline_table()
    spelling = next((name for name in table["configs"] if named_path(name, folder) == rule_file), key)
    table["configs"][spelling] = value
    try:
        replace_files({source.path: re.sub(r"\r?\n", source.newline, tomlkit.dumps(document))})
    except OSError as error:
        raise ModelError([_invalid(Location(source.path), f"The choice cannot be saved. {error.strerror}.")]) from error
    return source.path


def locate_setting(source: Source, word: str) -> Location:
    """Where a key or a text stands in a settings file. TOML readers keep no positions, so this is a search."""
    table = _OUR_TABLE.search(source.text) if _is_pyproject(source.path) else None
    pattern = re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])|(#[^\n]*)")
    found = (match for match in pattern.finditer(source.text, table.start() if table else 0) if not match[1])
    return source.locate(next((Span(*match.span()) for match in found), Span(0, 0)))


def toml_error(source: Source, error: Exception) -> Diagnostic:
    reason, _, place = str(error).partition(" (at ")
    numbers = [int(number) - 1 for number in re.findall("[0-9]+", place)]
    line, column = numbers or source.position(len(source.text.rstrip()))
    location = Location(source.path, line, column, line, max(column, len(source.line(line))))
    reason = "It is nested too deeply" if isinstance(error, RecursionError) else reason
    return _invalid(location, f"This is not valid TOML. {reason}.")


def _settings_files(path: Path) -> Iterator[Path]:
    return (folder / name for folder in (path, *path.parents) for name in SETTINGS_FILES if stamp_of(folder / name))


def _is_pyproject(path: Path) -> bool:
    return path.name == SETTINGS_FILES[1]


@lru_cache(maxsize=32)
def _parse(source: Source) -> Settings | None:
    """None for a `pyproject.toml` that says nothing to us."""
    if _is_pyproject(source.path) and not _OUR_TABLE.search(source.text):
        return None
    import tomllib

    try:
        table = tomllib.loads(source.text)
    except (ValueError, RecursionError) as error:
        return Settings(source, diagnostics=(toml_error(source, error),))
    if _is_pyproject(source.path):
        tools = table.get("tool")
        if not isinstance(tools, dict) or not isinstance(table := tools.get("psl-lsp"), dict):  # type: ignore[assignment]
            return None
    valid = {key: value for key, value in table.items() if _is_valid(key, value)}
    invalid = [key for key in table if key not in valid][:_MAX_REPORTED_KEYS]
    folder = source.path.parent
    return Settings(
        source,
        select=tuple(valid["select"]) if "select" in valid else None,
        ignore=tuple(valid.get("ignore", ())),
        exclude=tuple(valid.get("exclude", ())),
        max_groundings=int(valid.get("max-groundings", Settings.max_groundings)),
        configs={
            named_path(rules, folder): named_path(data, folder) for rules, data in valid.get("configs", {}).items()
        },
        diagnostics=tuple(_invalid(locate_setting(source, key), _fault(key)) for key in invalid),
    )


def _is_valid(key: str, value: object) -> bool:
    if key == "max-groundings":
        return isinstance(value, int | float) and not isinstance(value, bool) and 0 < value < 2**63
    if key == "configs":
        return isinstance(value, dict) and all(map(_is_path, (*value, *value.values())))
    return key in _EXPECTED and isinstance(value, list) and all(isinstance(item, str) for item in value)


def _is_path(value: object) -> bool:
    return isinstance(value, str) and not re.search(r"[\x00\ud800-\udfff]", value)


def _fault(key: str) -> str:
    if key in _EXPECTED:
        return f"`{key}` must be {_EXPECTED[key]}."
    if meant := nearest(key, _EXPECTED):
        return f"Unknown setting `{key}`. Did you mean `{meant}`?"
    return f"Unknown setting `{key}`. Expected {listed([f'`{known}`' for known in _EXPECTED], 'or')}."


def _invalid(location: Location, message: str) -> Diagnostic:
    return Diagnostic("bad-settings", "error", message, location)
