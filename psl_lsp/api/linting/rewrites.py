"""New versions of files, fixed or formatted. Nothing here writes to the disk."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from psl_lsp.api.linting.check import Checker
from psl_lsp.api.linting.model_files import is_rule_file
from psl_lsp.diagnostics import Diagnostic, Fix, ModelError, errors_in
from psl_lsp.files import read_source
from psl_lsp.lint.fixing import apply_fixes, preferred_fixes
from psl_lsp.model.loading import read_document, require_model_suffix
from psl_lsp.model.reading import read_config
from psl_lsp.progress import Progress, silent
from psl_lsp.source import Source, edited
from psl_lsp.syntax.formatter import format_edits

# A rule with several syntax errors loses one in each round.
MAX_ROUNDS = 100


class Rewritten(NamedTuple):
    """`changes` has each changed file as it was and as it becomes. `diagnostics` are about the new versions.

    They know only the old data, though, and are `outdated` if a data file is among the changes.
    """

    changes: list[tuple[Source, Source]]
    diagnostics: list[Diagnostic]
    fix_count: int = 0
    outdated: bool = False


def fixed(files: Sequence[Path], checker: Checker, *, unsafe: bool) -> Rewritten:
    """Applies fixes and checks again until none is left, or they would break a file or restore an earlier text.

    A check reads data from the disk and would never see its fixes, so those come last, and once.
    """
    original: dict[Path, Source] = {}
    current: dict[Path, Source] = {}

    def read(path: Path) -> Source:
        if path not in original:
            original[path] = read_source(path)
        return current.get(path) or original[path]

    def edits_data(fix: Fix) -> bool:
        return any(edit.location.path not in original for edit in fix.edits)

    def versions_after(fixes: Iterable[Fix]) -> tuple[dict[Path, Source], int]:
        texts, applied = apply_fixes(fixes, read)
        return current | {path: replace(original[path], text=text) for path, text in texts.items()}, len(applied)

    diagnostics, count = checker.check(files, read), 0
    seen = {frozenset[Source]()}
    for _ in range(MAX_ROUNDS):
        versions, applied = versions_after(filterfalse(edits_data, preferred_fixes(diagnostics, unsafe=unsafe)))
        state = frozenset(source for path, source in versions.items() if source != original[path])
        if state in seen:
            break
        seen.add(state)
        earlier, current = current, versions
        later = checker.check(files, read)
        if _broken_files(later) - _broken_files(diagnostics):
            current = earlier
            break
        diagnostics, count = later, count + applied
    current, applied = versions_after(list(filter(edits_data, preferred_fixes(diagnostics, unsafe=unsafe))))
    changes = [(original[path], source) for path, source in sorted(current.items()) if source != original[path]]
    return Rewritten(changes, diagnostics, count + applied, outdated=applied > 0)


def formatted(files: Sequence[Path], progress: Progress = silent) -> Rewritten:
    """The diagnostics are the errors that kept a rule or a whole file from being formatted."""
    result = Rewritten([], [])
    for done, file in enumerate(files):
        progress("Formatting", done / len(files))
        require_model_suffix(file)
        try:
            source = read_source(file)
        except ModelError as error:
            result.diagnostics.extend(error.diagnostics)
            continue
        if not is_rule_file(file) and not (config := read_config(source)).complete:
            result.diagnostics.extend(errors_in(config.diagnostics))
            continue
        document = read_document(source)
        if edits := format_edits(document):
            text = edited(source.text, ((source.span_of(edit.location), edit.text) for edit in edits))
            result.changes.append((source, replace(source, text=text)))
            document = read_document(result.changes[-1][1])
        result.diagnostics.extend(document.errors)
    return result


def _broken_files(diagnostics: list[Diagnostic]) -> set[Path]:
    return {found.location.path for found in errors_in(diagnostics) if found.code in ("syntax-error", "bad-config")}
