"""Replacing files so that none is ever half-written, whatever stops the program.

Each new text goes into a hidden draft beside its file. Only when all drafts are whole do they take their places.
"""

import errno
import os
import re
import stat
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from psl_lsp.diagnostics import UsageError
from psl_lsp.files import read_source
from psl_lsp.source import Source

Contents = Mapping[Path, str | Iterable[str]]
"""The new text of each file, whole or in pieces."""

MIXED_NAME = "MIXED-RESULTS.txt"
_MIXED_TEXT = (
    "A run has replaced only some of the files in this folder, so the others may be from an earlier run.\n"
    "If it was stopped, run it again. This file goes when a run has ended well.\n"
)
_DRAFT = re.compile(r"\.psl-lsp-([0-9]{1,9})-[0-9]+\.tmp")
# So a draft with the number of this process is either ours or that of an earlier process.
_one_writer = threading.Lock()


def replace_files(contents: Contents) -> None:
    """Creates missing folders, and keeps links, owners and modes. Raises `OSError` with the file that failed."""
    with _drafts_of(contents) as drafts:
        _finish(lambda: _move_in(drafts))


def replace_results(folder: Path, contents: Contents) -> None:
    """For files that belong together. If a kill leaves only some of them new, a file in `folder` says so."""
    warning = _warning_in(folder)
    with _drafts_of({**contents, warning: _MIXED_TEXT}) as drafts:

        def move_in() -> None:
            _move_in(drafts[-1:] + drafts[:-1])
            end_results(folder)

        _finish(move_in)


def replace_first_results(folder: Path, contents: Contents) -> None:
    """For a run that replaces more files later. The folder says that it is mixed until `end_results`."""
    replace_files({_warning_in(folder): _MIXED_TEXT, **contents})


def end_results(folder: Path) -> None:
    (folder / MIXED_NAME).unlink(missing_ok=True)


def rewrite(changes: Iterable[tuple[Source, Source]]) -> None:
    """Replaces files as they were read with their new versions.

    Raises `UsageError`, and changes nothing, if one has changed since.
    """
    changes = list(changes)
    with _drafts_of({old.path: new.as_saved for old, new in changes}) as drafts:
        # Unlike results, these cannot be made again if the power fails.
        for draft, _ in drafts:
            with draft.open("r+b") as stream:
                os.fsync(stream.fileno())
        for old, _ in changes:
            if read_source(old.path) != old:
                raise UsageError(f"`{old.path}` was changed by another program meanwhile. No file was changed.")
        _finish(lambda: _move_in(drafts))


@contextmanager
def _drafts_of(contents: Contents) -> Iterator[list[tuple[Path, Path]]]:
    """Each draft with the file that it is for, in the order of the contents."""
    drafts: list[tuple[Path, Path]] = []
    with _one_writer:
        for folder in {_target_of(path).parent for path in contents}:
            _remove_abandoned_drafts(folder)
        try:
            for path, text in contents.items():
                with _failing_as(path):
                    if path.exists() and not path.is_file():
                        # A pipe or a device, such as /dev/null, must stay one.
                        _write(path, text)
                        continue
                    target = _target_of(path)
                    drafts.append((target.with_name(f".psl-lsp-{os.getpid()}-{len(drafts)}.tmp"), target))
                    _write_draft(*drafts[-1], text)
            for draft, target in drafts:
                # To a writer in another container, this process does not exist and its drafts are abandoned.
                if not draft.exists():
                    raise OSError(errno.ENOENT, "Another program has removed its draft", str(target))
            yield drafts
        finally:
            for draft, _ in drafts:
                with suppress(OSError):
                    draft.unlink()


def _warning_in(folder: Path) -> Path:
    """A link by that name must not lead the warning to another file."""
    if (warning := folder / MIXED_NAME).is_symlink():
        warning.unlink()
    return warning


def _target_of(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _write_draft(draft: Path, target: Path, text: str | Iterable[str]) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft.touch(exist_ok=False)
    if target.exists():
        if not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "It is read-only")
        # Windows renames no file that a program has open. This finds that out while all files are still the old ones.
        target.rename(target)
        status = target.stat()
        if hasattr(os, "chown"):
            with suppress(OSError):
                os.chown(draft, status.st_uid, status.st_gid)
        # Some network drives have no modes to set.
        with suppress(OSError):
            draft.chmod(stat.S_IMODE(status.st_mode))
    _write(draft, text)


def _write(path: Path, text: str | Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream:
        stream.writelines([text] if isinstance(text, str) else text)


@contextmanager
def _failing_as(path: Path) -> Iterator[None]:
    """The user knows nothing of drafts."""
    try:
        yield
    except OSError as error:
        error.filename, error.filename2 = str(path), None
        error.add_note("No file is half-written.")
        raise


def _move_in(drafts: Iterable[tuple[Path, Path]]) -> None:
    for draft, target in drafts:
        if draft.exists():
            draft.replace(target)


def _finish(step: Callable[[], None]) -> None:
    """A request to stop waits for the step, which must be quick and safe to repeat."""
    try:
        step()
    except (KeyboardInterrupt, SystemExit):
        step()
        raise


def _remove_abandoned_drafts(folder: Path) -> None:
    """A process that is killed outright cannot remove its own."""
    with suppress(OSError):
        for found in filter(None, map(_DRAFT.fullmatch, os.listdir(folder))):  # noqa: PTH208
            import psutil

            if int(found[1]) == os.getpid() or not psutil.pid_exists(int(found[1])):
                (folder / found[0]).unlink()
