"""Findings as a SARIF 2.1.0 log."""

import os
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from psl_lsp.diagnostics import Diagnostic, Fix
from psl_lsp.lint.pages import page_of, summary_of
from psl_lsp.source import Location

_Json = dict[str, object]

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"error": "error", "warning": "warning", "hint": "note"}
_ROOT = "%SRCROOT%"


def sarif_log(diagnostics: Sequence[Diagnostic]) -> _Json:
    codes = sorted({found.code for found in diagnostics})
    run = {
        "tool": {"driver": {"name": "psl-lsp", "version": version("psl-lsp"), "rules": list(map(_rule, codes))}},
        "originalUriBaseIds": {_ROOT: {"uri": Path.cwd().as_uri().removesuffix("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": [_result(found, codes.index(found.code)) for found in diagnostics],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(code: str) -> _Json:
    summary, page = _message(summary_of(code)), page_of(code)
    return {
        "id": code,
        "shortDescription": summary,
        "fullDescription": summary,
        "help": {"text": page, "markdown": page},
    }


def _result(found: Diagnostic, rule_index: int) -> _Json:
    related = [
        {"id": number, **_location(note.location), "message": _message(note.message)}
        for number, note in enumerate(found.related, 1)
    ]
    return {
        "ruleId": found.code,
        "ruleIndex": rule_index,
        "level": _LEVELS[found.severity],
        "message": _message(found.message),
        "locations": [_location(found.location)],
        "relatedLocations": related,
        "fixes": list(map(_fix, dict.fromkeys(found.fixes))),
    }


def _fix(fix: Fix) -> _Json:
    replacements: dict[Path, list[_Json]] = {}
    for edit in fix.edits:
        replacement: _Json = {"deletedRegion": _region(edit.location), "insertedContent": {"text": edit.text}}
        replacements.setdefault(edit.location.path, []).append(replacement)
    changes = [{"artifactLocation": _artifact(path), "replacements": made} for path, made in replacements.items()]
    return {"description": _message(fix.title), "artifactChanges": changes, "properties": {"safe": fix.safe}}


def _message(text: str) -> _Json:
    """Even in plain text, SARIF reads `{0}` as a placeholder and `[text](target)` as a link."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}


def _location(location: Location) -> _Json:
    return {"physicalLocation": {"artifactLocation": _artifact(location.path), "region": _region(location)}}


def _artifact(path: Path) -> _Json:
    if not path.is_relative_to(Path.cwd()):
        return {"uri": path.as_uri()}
    return {"uri": quote(os.fsencode(path.relative_to(Path.cwd()).as_posix())), "uriBaseId": _ROOT}


def _region(location: Location) -> _Json:
    names = ("startLine", "startColumn", "endLine", "endColumn")
    return {name: number + 1 for name, number in zip(names, location[1:], strict=True)}
