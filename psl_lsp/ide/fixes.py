"""Applying all the safe fixes of a file at once."""

from psl_lsp.diagnostics import Diagnostic, Edit
from psl_lsp.files import Reader
from psl_lsp.ide.shifting import shift_between
from psl_lsp.ide.snapshot import Snapshot
from psl_lsp.lint.fixing import preferred_fixes, settle
from psl_lsp.lint.reporting import reported
from psl_lsp.lint.text_stage import check_text
from psl_lsp.model.loading import load_model
from psl_lsp.source import Source, Span


def fix_all(snapshot: Snapshot, diagnostics: list[Diagnostic], read: Reader) -> list[Edit]:
    """`diagnostics` are the file's. One fix can uncover another, so the text is checked again until none is left."""

    def check(read_fixed: Reader) -> list[Diagnostic]:
        model = load_model(snapshot.model.path, read=read_fixed)
        found = reported(check_text(model)[1], model, snapshot.analysis.settings)
        return [diagnostic for diagnostic in found if diagnostic.location.path == snapshot.source.path]

    versions = settle(diagnostics, check, preferred_fixes, read).versions
    return [_difference(read(path), source) for path, source in versions.items()]


def _difference(old: Source, new: Source) -> Edit:
    """One edit of whole lines. The last line that they share at the start is part of it, for the sake of its break."""
    first, rest, distance = shift_between(old, new)
    start = old.offset(max(first - 1, 0), 0)
    text = new.text[start : new.offset(rest + distance, 0)]
    return Edit(old.locate(Span(start, old.offset(rest, 0))), text)
