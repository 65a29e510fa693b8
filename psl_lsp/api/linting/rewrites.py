"""New versions of files, fixed or formatted. Nothing here writes to the disk."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from psl_lsp.api.linting.check import Checker
from psl_lsp.api.linting.model_files import is_rule_file
from psl_lsp.diagnostics import Diagnostic, Fix, ModelError, errors_in
from psl_lsp.files import read_source
from psl_lsp.lint.fixing import apply_fixes, preferred_fixes, settle
from psl_lsp.model.loading import read_document, require_model_suffix
from psl_lsp.model.reading import read_config
from psl_lsp.progress import Progress, silent
from psl_lsp.source import Source, edited
from psl_lsp.syntax.formatter import format_edits


class Rewritten(NamedTuple):
    """`changes` has each changed file as it was and as it becomes. `diagnostics` are about the new versions.

    They know only the old data, though, and are `outdated` if a data file is among the changes.
    """

    changes: list[tuple[Source, Source]]
    diagnostics: list[Diagnostic]
    fix_count: int = 0
    outdated: bool = False


def fixed(files: Sequence[Path], checker: Checker, *, unsafe: bool) -> Rewritten:
    """A check reads data from the disk and would never see fixes to it, so those come last, and once."""
    originals: dict[Path, Source] = {}

    def read(path: Path) -> Source:
        return originals.get(path) or originals.setdefault(path, read_source(path))

    def choose(diagnostics: list[Diagnostic], *, to_data: bool = False) -> list[Fix]:
        fixes = preferred_fixes(diagnostics, unsafe=unsafe)
        return [fix for fix in fixes if any(edit.location.path not in originals for edit in fix.edits) == to_data]

    check = partial(checker.check, files)
    versions, diagnostics, count = settle(check(read), check, choose, read)
    texts, applied = apply_fixes(choose(diagnostics, to_data=True), read)
    versions |= {path: replace(read(path), text=text) for path, text in texts.items()}
    changes = [(read(path), source) for path, source in sorted(versions.items())]
    return Rewritten(changes, diagnostics, count + len(applied), outdated=bool(applied))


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
