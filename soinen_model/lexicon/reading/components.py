"""The tables of a CLDF data set, with every cell as text.

pycldf's own rows are not used: it converts each cell, which takes most of the time, and silently drops the surplus
cells of a row.
"""

import csv
import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from soinen_model.lexicon.reading.entries import (
    MAX_FILE_BYTES,
    MAX_FORMS,
    columns_named,
    heading,
    is_marked,
    quoted,
    refusal,
)
from soinen_model.lexicon.reading.grids import DAMAGED, ROWS_ABOVE_HEADER, Row, trimmed
from soinen_model.lexicon.reading.headers import fitted, from_header

# A form may have several cognate judgements.
MAX_ROWS = 4 * MAX_FORMS
# pycldf does not check the shape of metadata, so a wrong one can fail in any of these ways.
MALFORMED = (ValueError, TypeError, LookupError, AttributeError, AssertionError, RecursionError, re.error)


class Component:
    """`header` has the columns that the metadata declares. A table that the data set lacks is empty."""

    def __init__(self, dataset: Any, name: str, metadata: Path) -> None:
        table = dataset.get(name)
        self._columns = table.tableSchema.columns if table else []
        self.path = metadata.parent / str(table.url) if table else metadata
        self.header: list[str] = [column.header for column in self._columns]
        self._terms = {str(column.propertyUrl).rpartition("#")[2]: column.header for column in self._columns}
        self._places: dict[str, int] = {}
        try:
            self.rows = self._read(table.dialect or dataset.tablegroup.dialect) if self._columns else []
        except MALFORMED as error:
            raise refusal(metadata, f"The description of `{self.path.name}` is not valid: {error}") from error

    def column(self, term: str) -> str:
        """The column for a term of the CLDF ontology, or the empty text."""
        return str(self._terms.get(term, ""))

    def required(self, term: str) -> str:
        if self.header and term not in self._terms:
            raise refusal(self.path, f"The metadata names no column of this table as its `{term}`.")
        if self.rows and self.column(term) not in self._places:
            raise refusal(self.path, f"The header lacks the column {quoted(self.column(term))} of the metadata.")
        return self.column(term)

    def names(self) -> dict[str, str]:
        key, name = self.required("id"), self.column("name")
        return {row[key]: row[name] for _, row in self.rows}

    def marked(self, headings: tuple[str, ...]) -> set[str]:
        key, marks = self.required("id"), columns_named(self.header, headings)
        return {row[key] for _, row in self.rows if any(is_marked(row[mark]) for mark in marks)}

    def _read(self, stated: Any) -> list[tuple[int, dict[str, str]]]:
        from csvw.dsv_dialects import Dialect

        dialect = stated or Dialect(commentPrefix=None)
        header, *rows = self._from_header(_text_of(self.path, dialect.encoding), dialect)
        self._places = self._places_in(header.cells)
        rows = fitted(header, rows, self.path)
        records = [(line, dict.fromkeys(["", *self.header], "")) for line, _ in rows]
        for column in self._columns:
            if (place := self._places.get(name := column.header)) is not None:
                nothing, separator = column.inherit_null(), column.inherit("separator")
                for (_, record), (_, cells) in zip(records, rows, strict=True):
                    if cells[place] not in nothing:
                        record[name] = cells[place].replace(separator, " ") if separator else cells[place]
        return records

    def _from_header(self, text: str, dialect: Any) -> list[Row]:
        """A spreadsheet may have saved the table with another separator than the metadata states."""
        if not (dialect.header and text.strip()):
            return [Row(0, self.header), *_rows(text, dialect, dialect.delimiter, self.path)]

        def is_header(names: Sequence[str]) -> bool:
            return len(self._places_in(names)) >= min(2, len(self.header))

        start = list(islice(io.StringIO(text, newline=""), ROWS_ABOVE_HEADER))
        for delimiter in (dialect.delimiter, ",", ";", "\t"):
            is_used = any(is_header(line.split(delimiter)) for line in start)
            if is_used and (table := from_header(_rows(text, dialect, delimiter, self.path), is_header, self.path)):
                return table
        raise refusal(self.path, f"No header has the columns that the metadata states, such as `{self.header[0]}`.")

    def _places_in(self, names: Sequence[str]) -> dict[str, int]:
        """The case and the spaces of a name do not matter, unless they tell two columns apart."""
        exact = {name: place for place, name in enumerate(names)}
        places = {heading(name): place for name, place in exact.items()} | exact
        found: dict[str, int] = {}
        for column in self._columns:
            own = column.header, str(column.titles or column.header)
            if keys := [key for key in (*own, *map(heading, own)) if key in places]:
                found[column.header] = places[keys[0]]
        return found


def _text_of(path: Path, encoding: str) -> str:
    """A large table may be packed, as `forms.csv.zip`."""
    try:
        file: Path | zipfile.Path = path
        if not path.exists() and (packed := path.with_name(f"{path.name}.zip")).is_file():
            file = zipfile.Path(packed, path.name)
        if not file.is_file():
            raise refusal(path, "The metadata names this table, but there is no such file.")
        with file.open("rb") as stream:
            if len(content := stream.read(MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
                raise refusal(path, f"This table is larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
        return content.decode("utf-8" if encoding.upper() == "UTF-8-BOM" else encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise refusal(path, f"This line is not in {encoding}, the encoding of the metadata.", line) from error
    except DAMAGED as error:
        raise refusal(path, f"This table cannot be read: {error}") from error


def _rows(text: str, dialect: Any, delimiter: str, path: Path) -> list[Row]:
    def numbered() -> Iterator[tuple[int, list[str]]]:
        line = 1
        try:
            style = dialect.as_python_formatting_parameters() | {"delimiter": delimiter, "skipinitialspace": True}
            reader = csv.reader(io.StringIO(text, newline=""), **style)
            for cells in reader:
                is_comment = dialect.commentPrefix and "".join(cells[:1]).startswith(dialect.commentPrefix)
                if line > dialect.skipRows and not is_comment:
                    yield line, cells[dialect.skipColumns :]
                line = reader.line_num + 1
        except csv.Error as error:
            raise refusal(path, f"This row cannot be read: {error}. Is a quotation mark left open?", line) from error

    return trimmed(numbered(), path, MAX_ROWS)
