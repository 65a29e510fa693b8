"""Applying all the safe fixes of a file at once."""

from pathlib import Path

from psl_lsp.api.linting.rewrites import MAX_ROUNDS
from psl_lsp.diagnostics import Diagnostic, Edit
from psl_lsp.files import Reader
from psl_lsp.ide.shifting import shift_between
from psl_lsp.ide.snapshot import Snapshot
from psl_lsp.lint.fixing import apply_fixes, preferred_fixes
from psl_lsp.lint.reporting import reported
from psl_lsp.lint.text_stage import check_text
from psl_lsp.model.loading import load_model
from psl_lsp.source import Source, Span


def fix_all(snapshot: Snapshot, diagnostics: list[Diagnostic], read: Reader) -> list[Edit]:
    """`diagnostics` are the file's. One fix can uncover another, so the text is checked again until none is left."""
    fixed: dict[Path, Source] = {}

    def read_fixed(path: Path) -> Source:
        return fixed.get(path) or read(path)

    for _ in range(MAX_ROUNDS):
        if not (texts := apply_fixes(preferred_fixes(diagnostics), read_fixed).texts):
            break
        fixed.update({path: Source(path, text) for path, text in texts.items()})
        model = load_model(snapshot.model.path, read=read_fixed)
        found = reported(check_text(model)[1], model, snapshot.analysis.settings)
        diagnostics = [diagnostic for diagnostic in found if diagnostic.location.path == snapshot.source.path]
    return [_difference(read(path), source) for path, source in fixed.items()]


def _difference(old: Source, new: Source) -> Edit:
    """One edit of whole lines. The last line that they share at the start is part of it, for the sake of its break."""
    first, rest, distance = shift_between(old, new)
    start = old.offset(max(first - 1, 0), 0)
    text = new.text[start : new.offset(rest + distance, 0)]
    return Edit(old.locate(Span(start, old.offset(rest, 0))), text)
