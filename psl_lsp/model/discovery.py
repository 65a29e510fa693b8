"""Which config goes with a rule file, and which rule file with a config that names none."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from psl_lsp.diagnostics import ModelError
from psl_lsp.files import Reader, read_source, stamp_of
from psl_lsp.model.caching import cached_per_file
from psl_lsp.model.config import Split
from psl_lsp.model.reading import CONFIG_SUFFIXES, SHORT_FILE, is_psl_config, read_config, starts_like_config
from psl_lsp.settings import load_settings
from psl_lsp.source import Source


def configs_for(rule_file: Path, split: Split, read: Reader) -> tuple[Path | None, list[Path]]:
    """The config of a rule file; or none, and the candidates between which nothing decides."""
    saved = load_settings(rule_file, read).configs.get(rule_file)
    if saved and stamp_of(saved):
        return saved, []
    free: list[Path] = []
    for folder in folders_above(rule_file):
        named = _configs_in(folder, read)
        if naming := [path for path, rules in named.items() if rule_file in rules]:
            return _decided(naming)
        free += [path for path, rules in named.items() if not rules]
    data_files = [path for path in free if path.suffix.lower() == ".data"]
    if same_stem := [path for path in data_files if path.stem == rule_file.stem]:
        return same_stem[0], []
    if variants := [path for path in data_files if path.stem.startswith(f"{rule_file.stem}-")]:
        nearest = [path for path in variants if path.parent == variants[0].parent]
        return _decided(_for_split(nearest, rule_file.stem, split))
    if beside := [path for path in free if path.parent == rule_file.parent]:
        return _decided(beside)
    return None, free


def rule_files_for(config: Path, read: Reader) -> tuple[Path | None, list[Path]]:
    """The rule file of a config that names no rules; or none, and the candidates between which nothing decides."""
    choices = load_settings(config, read).configs
    if saved := [rule_file for rule_file, chosen in choices.items() if chosen == config and stamp_of(rule_file)]:
        return _decided(saved)
    found = [[path for path in _files_in(folder, (".psl",)) if stamp_of(path)] for folder in folders_above(config)]
    for rule_files in found:
        if stems := [path for path in rule_files if f"{config.stem}-".startswith(f"{path.stem}-")]:
            return max(stems, key=lambda path: len(path.stem)), []
    return _decided(found[0])


def is_config_file(path: Path) -> bool:
    """Whether a file on disk is a config, even one that cannot be read in full. Large files of others cost little."""
    stamp = stamp_of(path)
    try:
        return stamp is not None and _is_config_on_disk(path, stamp)
    except OSError:
        return False


def _decided(paths: list[Path]) -> tuple[Path | None, list[Path]]:
    return (paths[0], []) if len(paths) == 1 else (None, paths)


def _for_split(variants: list[Path], stem: str, split: Split) -> list[Path]:
    wanted, unwanted = ("learn", "eval") if split == "learn" else ("eval", "learn")
    words = {path: re.findall("[a-z]+", path.stem.removeprefix(stem).lower()) for path in variants}
    return (
        [path for path in variants if path.stem == f"{stem}-{wanted}"]
        or [path for path in variants if wanted in words[path]]
        or [path for path in variants if unwanted not in words[path]]
        or variants
    )


def folders_above(path: Path) -> Iterator[Path]:
    """The search ends at the root of a repository."""
    for folder in path.parents:
        yield folder
        if os.access(folder / ".git", os.F_OK):
            return


def _files_in(folder: Path, suffixes: tuple[str, ...]) -> tuple[Path, ...]:
    try:
        names = os.listdir(folder)  # noqa: PTH208 (A `Path` for each file of a data folder costs too much.)
    except OSError:
        return ()
    return _paths(folder, tuple(names), suffixes)


@lru_cache(maxsize=16)
def _paths(folder: Path, names: tuple[str, ...], suffixes: tuple[str, ...]) -> tuple[Path, ...]:
    return tuple(folder / name for name in sorted(name for name in names if name.lower().endswith(suffixes)))


def _configs_in(folder: Path, read: Reader) -> dict[Path, frozenset[Path]]:
    """Each with the files from which it takes rules. Many rule files in a folder must not each have them all read."""
    paths = _files_in(folder, CONFIG_SUFFIXES)
    return _configs_on_disk(paths, tuple(map(stamp_of, paths))) if read is read_source else _configs_among(paths, read)


@lru_cache(maxsize=16)
def _configs_on_disk(paths: tuple[Path, ...], stamps: tuple[object, ...]) -> dict[Path, frozenset[Path]]:
    return _configs_among(paths, read_source)


def _configs_among(paths: tuple[Path, ...], read: Reader) -> dict[Path, frozenset[Path]]:
    return {path: rules for path in paths if (rules := _rules_of(path, read)) is not None}


def _rules_of(path: Path, read: Reader) -> frozenset[Path] | None:
    """The files from which a config takes rules: itself, if it has any inline. None if it is no config."""
    try:
        return _rules_named_in(read(path)) if is_config_file(path) else None
    except ModelError:
        # It stays a candidate, so that the user hears why it cannot be read.
        return frozenset()


@lru_cache(maxsize=20_000)
def _is_config_on_disk(path: Path, stamp: tuple[int, ...]) -> bool:
    with path.open(encoding="utf-8", errors="replace") as stream:
        head = stream.read(SHORT_FILE + 1)
    try:
        return (len(head) <= SHORT_FILE or starts_like_config(head)) and is_psl_config(read_source(path))
    except ModelError:
        # Without its NUL bytes, UTF-16 shows enough of its text.
        return is_psl_config(Source(path, head.replace("\0", "").lstrip("\ufffd")))


@cached_per_file(1000)
def _rules_named_in(source: Source) -> frozenset[Path]:
    rules = read_config(source).rules
    return frozenset(rule.content if isinstance(rule.content, Path) else source.path for rule in rules)
