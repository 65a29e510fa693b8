"""The rule files and configs in some files and folders."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from psl_lsp.files import absolute, stamp_of
from psl_lsp.model.discovery import folders_above, is_config_file
from psl_lsp.model.reading import CONFIG_SUFFIXES
from psl_lsp.settings import load_settings

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class _Patterns(NamedTuple):
    folder: Path
    spec: "GitIgnoreSpec"


def model_files(paths: Iterable[Path], *, force_exclude: bool = False) -> list[Path]:
    """Each once, as an absolute path.

    What is named counts, whatever it is. With `force_exclude`, a named file must be PSL's and not excluded.
    """
    found: list[Path] = []
    for path in map(absolute, paths):
        if path.is_dir():
            found += _files_under(path)
        elif not force_exclude or (not _matches(_excluded(path), path) and _is_psl(path)):
            found.append(path)
    return list(dict.fromkeys(found))


def is_rule_file(path: Path) -> bool:
    return path.suffix.lower() == ".psl"


def _files_under(root: Path) -> Iterator[Path]:
    above = list(folders_above(root / "*"))[:0:-1]
    in_repository = (above[0] if above else root).joinpath(".git").exists()
    # Patterns that match the folder itself have been overruled by naming it.
    outer = [patterns for folder in above if in_repository for patterns in _git_ignored(folder)]
    pending = [(root, [patterns for patterns in outer if not _matches([patterns], root, "/")])]
    while pending:
        folder, ignored = pending.pop()
        ignored = [*ignored, *_git_ignored(folder)]
        excluded = [patterns for patterns in _excluded(folder) if not _matches([patterns], root, "/")]
        with os.scandir(folder) as scan:
            entries = sorted(scan, key=lambda entry: entry.name)
        inner = []
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            if entry.name.startswith(".") or not (is_folder or entry.name.lower().endswith((".psl", *CONFIG_SUFFIXES))):
                continue
            path = folder / entry.name
            if any(_matches(patterns, path, "/" * is_folder) for patterns in (ignored, excluded)):
                continue
            if is_folder and not _holds_packages(path) and os.access(path, os.R_OK | os.X_OK):
                inner.append((path, ignored))
            elif _is_psl(path):
                yield path
        pending += reversed(inner)


def _is_psl(path: Path) -> bool:
    if is_rule_file(path):
        return stamp_of(path) is not None
    return path.suffix.lower() in CONFIG_SUFFIXES and is_config_file(path)


def _holds_packages(folder: Path) -> bool:
    return folder.name == "node_modules" or stamp_of(folder / "pyvenv.cfg") is not None


def _matches(layers: Sequence[_Patterns], path: Path, ending: str = "") -> bool:
    """The last pattern that matches decides."""
    for folder, spec in reversed(layers):
        if folder in path.parents:
            verdict = spec.check_file(path.relative_to(folder).as_posix() + ending).include
            if verdict is not None:
                return verdict
    return False


def _git_ignored(folder: Path) -> list[_Patterns]:
    lines: list[str] = []
    for file in (folder / ".git/info/exclude", folder / ".gitignore"):
        if stamp_of(file):
            lines += file.read_text(encoding="utf-8-sig", errors="surrogateescape").splitlines()
    return [_Patterns(folder, _compiled(tuple(lines)))] if lines else []


def _excluded(path: Path) -> list[_Patterns]:
    settings = load_settings(path)
    if settings.source is None or not settings.exclude:
        return []
    return [_Patterns(settings.source.path.parent, _compiled(settings.exclude))]


@lru_cache(maxsize=32)
def _compiled(lines: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in lines:
        # As in Git, an invalid pattern matches nothing.
        with suppress(ValueError, re.error):
            patterns += GitIgnoreSpec.from_lines([line], backend="simple").patterns
    return GitIgnoreSpec(patterns, backend="simple")
