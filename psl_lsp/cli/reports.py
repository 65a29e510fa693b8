"""Findings on one line each, as JSON and as GitHub annotations, and changes as a diff."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from difflib import unified_diff
from pathlib import Path

from click import style

from psl_lsp.api.linting.model_files import is_rule_file
from psl_lsp.cli.escaping import harmless, path_text, printable, without_commands
from psl_lsp.cli.frames import headline, place_text
from psl_lsp.diagnostics import Diagnostic, Fix
from psl_lsp.passwords import without_passwords
from psl_lsp.source import Location, Source

_GITHUB_LEVELS = {"error": "error", "warning": "warning", "hint": "notice"}
_GITHUB_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})
_MOST_ANNOTATED_PLACES = 20
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_DIFF_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def concise_line(found: Diagnostic) -> str:
    return f"{place_text(found.location)}: {headline(found)}"


def record_of(found: Diagnostic) -> dict[str, object]:
    return {
        "code": found.code,
        "severity": found.severity,
        "message": found.message,
        **_place_record(found.location),
        "related": [{"message": note.message, **_place_record(note.location)} for note in found.related],
        "fixes": list(map(_fix_record, found.fixes)),
    }


def json_text(value: object) -> str:
    """ASCII, so that it is valid in any encoding."""
    return without_commands(json.dumps(value, indent=2))


def annotation(found: Diagnostic) -> str:
    """A workflow command. GitHub takes columns only for a range within one line."""
    path, line, column, end_line, end_column = found.location
    workspace = Path(os.environ.get("GITHUB_WORKSPACE") or Path.cwd())
    file = path.relative_to(workspace).as_posix() if path.is_relative_to(workspace) else path_text(path)
    properties = {"title": f"psl-lsp ({found.code})", "file": file, "line": line + 1, "endLine": end_line + 1}
    if line == end_line:
        properties |= {"col": column + 1, "endColumn": end_column + 1}
    given = ",".join(
        f"{name}={printable(str(value)).translate(_GITHUB_PROPERTY)}" for name, value in properties.items()
    )
    # The log shows only the message, so that has the place too.
    lines = [f"{place_text(found.location)}: {printable(found.message)}"]
    lines += (
        f"{place_text(note.location)}: {printable(note.message)}" for note in found.related[:_MOST_ANNOTATED_PLACES]
    )
    return f"::{_GITHUB_LEVELS[found.severity]} {given}::" + "%0A".join(text.replace("%", "%25") for text in lines)


def diff_of(changes: Iterable[tuple[Source, Source]]) -> str:
    """Styled text that `patch -p0` takes."""
    return "".join(line for old, new in changes for line in _diff_lines(old, new))


def _diff_lines(old: Source, new: Source) -> Iterator[str]:
    name = printable(path_text(old.path))
    before, after = (_DIFF_LINE.findall(source.as_saved) for source in (old, new))
    # A masked line would not match the file, so around a password the patch does without its context.
    has_password = not is_rule_file(old.path) and without_passwords(old.text) != old.text
    # Without a tab after it, `patch` takes a name to end at its first space.
    yield from (style(f"{sign} {name}", bold=True) + "\t" * (" " in name) + "\n" for sign in ("---", "+++"))
    for line in list(unified_diff(before, after, n=0 if has_password else 3))[2:]:
        text = line.removesuffix("\n").removesuffix("\r") if line.endswith("\n") else line
        ending = line[len(text) :] or "\n\\ No newline at end of file\n"
        yield style(harmless(without_passwords(text) if has_password else text), fg=_DIFF_COLOURS.get(line[0])) + ending


def _place_record(location: Location) -> dict[str, object]:
    numbers = {name: number + 1 for name, number in zip(location._fields[1:], location[1:], strict=True)}
    return {"path": path_text(location.path), **numbers}


def _fix_record(fix: Fix) -> dict[str, object]:
    edits = [{"text": edit.text, **_place_record(edit.location)} for edit in fix.edits]
    return {"title": fix.title, "safe": fix.safe, "edits": edits}
