"""The edit that adds rows to a data file or an inline list, in the way in which its other rows are written."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from psl_lsp.diagnostics import Edit, ModelError
from psl_lsp.files import read_source
from psl_lsp.model.config import Config, DataSource, Predicate
from psl_lsp.model.data.dialects import AmbiguityError, Dialect
from psl_lsp.model.data.layout import Layout, layout_of, sample_of
from psl_lsp.source import LINE_BREAK, Location, Source, Span

_BLOCK_ITEM = re.compile(r" *- +")


def append_rows(config: Config, predicate: Predicate, source: DataSource, rows: Sequence[Sequence[str]]) -> Edit | None:
    """Adds rows without a value to a file, or after an inline row. None if they would not be read back as they are.

    The edit also rewrites the character before the new rows, so that two such edits overlap and only one is applied.
    """
    if not source.is_plain:
        return None
    if not isinstance(source.content, Path):
        return _after_inline_row(config.source, source.location, rows)
    try:
        return _at_end_of_file(read_source(source.content), predicate, rows)
    except (ModelError, AmbiguityError):
        return None


def _at_end_of_file(file: Source, predicate: Predicate, rows: Sequence[Sequence[str]]) -> Edit | None:
    sample = [line[0] for line in sample_of(LINE_BREAK.sub("\n", file.text))]
    layout = layout_of(sample, predicate, file.path) if sample else Layout(Dialect(), predicate.arity)
    lines = []
    for row in rows:
        cells = [*row, *["1"] * (layout.width - predicate.arity)]
        line = layout.dialect.separator.join(_cell(text, layout.dialect) for text in cells)
        if LINE_BREAK.search(line) or not line or layout.dialect.cells(line) != cells:
            return None
        lines.append(line)
    end = len(file.text.rstrip("\r\n"))
    start = max(end - 1, 0)
    last = [file.text[start:end]] if end else []
    return Edit(file.locate(Span(start, len(file.text))), file.newline.join([*last, *lines, ""]))


def _cell(text: str, dialect: Dialect) -> str:
    needs_quotes = dialect.quoted or (dialect != Dialect() and (dialect.separator in text or '"' in text))
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def _after_inline_row(config: Source, last: Location, rows: Sequence[Sequence[str]]) -> Edit:
    end = len(config.text[: config.span_of(last).end].rstrip())
    before = config.line(last.line)[: last.column]
    if _BLOCK_ITEM.fullmatch(before):
        # A comment stays on its line.
        end = config.offset(config.position(end)[0], len(config.text))
        separator = config.newline + before
    else:
        separator = ", " if before.strip() else f",{config.newline}{before}"
    texts = [json.dumps(list(row), ensure_ascii=False) for row in rows]
    return Edit(config.locate(Span(end - 1, end)), separator.join([config.text[end - 1], *texts]))
