"""A run as bytes that every later release can open: a NumPy `.npz` archive, described in docs/steering.md.

It holds what a user could see: rule texts, atoms by their constants, and each dual value under its rule and the
constants of that rule's variables. Opening grounds the rules again, in whatever order, and solves nothing.
"""

import io
import json
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from psl_lsp.arrays import Floats, Ints
from psl_lsp.engine.amending import atoms_of, find_rows, numbered, sorted_table
from psl_lsp.engine.decided import unrelaxed
from psl_lsp.engine.grounding import GroundedRule, Grounding, ground, size_rules
from psl_lsp.engine.inference import Inference
from psl_lsp.engine.problem import Solution
from psl_lsp.engine.reweighting import stretched
from psl_lsp.files import named_path, relative
from psl_lsp.model.config import Config, DataSource, Predicate
from psl_lsp.model.decisions import Decision, checked_decision
from psl_lsp.model.facts import Facts, Table
from psl_lsp.model.model import EngineOptions, Model
from psl_lsp.passwords import without_passwords
from psl_lsp.progress import Progress
from psl_lsp.source import Location, Source, Span
from psl_lsp.syntax.document import Document, Fragment, Statement
from psl_lsp.syntax.parser import parse_inline

_Json = dict[str, Any]
_Arrays = Mapping[str, Any]


class Archived(NamedTuple):
    inference: Inference
    decisions: Sequence[Decision]


def pack(archived: Archived, folder: Path) -> bytes:
    """Paths are kept relative to `folder`, so they follow it when it moves."""
    inference, decisions = archived
    model, facts, solution = inference.model, inference.facts, inference.solution
    options = model.options
    arrays: dict[str, Any] = {}
    for number, table in enumerate(facts.tables.values()):
        columns = {
            "arguments": table.arguments,
            "values": inference.values[atoms_of(table)],
            "is_target": table.is_target,
            "truth": table.truth,
            "sources": table.sources,
            "lines": table.lines,
        }
        arrays |= {f"predicate{number}.{name}": column for name, column in columns.items()}
    for number, rule in enumerate(inference.grounding.rules):
        duals = solution.duals[rule.rows]
        pushing = np.flatnonzero(duals)
        arrays[f"rule{number}.bindings"] = _bindings(rule, list(rule.form.bound_variables))[pushing]
        arrays[f"rule{number}.duals"] = duals[pushing]
    places = {
        statement: {"file": file, "position": position}
        for file, document in enumerate(model.documents)
        for position, statement in enumerate(document.statements)
    }
    description = {
        "model": relative(model.path, folder),
        "status": solution.status,
        "objective": solution.objective,
        "lower_bound": solution.lower_bound,
        "max_violation": solution.max_violation,
        "relax": {"multiplier": options.relax_multiplier, "squared": options.relax_squared} if options.relax else None,
        "files": [_file_entry(document, model, folder) for document in model.documents],
        "statements": [places[statement] for statement in model.statements],
        "rules": [
            places[rule.statement] | {"variables": list(rule.form.bound_variables)}
            for rule in inference.grounding.rules
        ],
        "constants": facts.constants,
        "predicates": [_predicate_entry(table, folder) for table in facts.tables.values()],
        "decisions": [[kind, *pattern, value] for kind, pattern, value in decisions],
    }
    arrays["run.json"] = np.frombuffer(json.dumps(description).encode(), np.uint8)
    return _zipped(arrays)


def unpack(archive: bytes, folder: Path, progress: Progress) -> Archived:
    with np.load(io.BytesIO(archive), allow_pickle=False) as arrays:
        description = json.loads(arrays["run.json"].tobytes())
        facts, codes, beliefs = _facts(description, arrays, folder)
        model = _model(description, facts, folder)
        grounding = unrelaxed(
            ground(size_rules(_statements(description["rules"], model.documents), facts), model.options, progress)
        )
        duals = _duals(description, arrays, grounding, codes)
    figures = (float(description[name]) for name in ("objective", "lower_bound", "max_violation"))
    solution = Solution(description["status"], beliefs, duals, *figures)
    decisions = [checked_decision(*fields) for fields in description["decisions"]]
    return Archived(Inference(model, grounding, solution), decisions)


def _zipped(arrays: _Arrays) -> bytes:
    """What `np.savez_compressed` writes, but at the quickest level of compression."""
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                np.save(entry, array, allow_pickle=False)
    return stream.getvalue()


def _bindings(rule: GroundedRule, variables: list[str]) -> Ints:
    columns = [rule.block.bindings.codes(name) for name in variables]
    return np.array(columns, np.int32).reshape(len(variables), rule.row_count).T


def _file_entry(document: Document, model: Model, folder: Path) -> _Json:
    """In a config, the text of a rule is not always what the file has at its place."""
    is_config = model.config is not None and model.config.source.path == document.source.path
    return {
        "path": relative(document.source.path, folder),
        "text": without_passwords(document.source.text) if is_config else document.source.text,
        "rules": [[statement.text, *statement.file_span] for statement in document.statements],
        "comments": [[comment.text, *comment.file_span] for comment in document.comments],
    }


def _predicate_entry(table: Table, folder: Path) -> _Json:
    predicate = table.predicate
    sources = [
        {"file": relative(source.content, folder)}
        if isinstance(source.content, Path)
        else {"place": _place_entry(source.location, folder)}
        for source in predicate.sources
    ]
    return {
        "name": predicate.name,
        "types": predicate.types,
        "open": table.is_open,
        "place": _place_entry(predicate.location, folder),
        "sources": sources,
    }


def _place_entry(location: Location, folder: Path) -> list[object]:
    return [relative(location.path, folder), *location[1:]]


def _facts(description: _Json, arrays: _Arrays, folder: Path) -> tuple[Facts, Ints, Floats]:
    """The facts, the code that each stored constant has in them, and the beliefs."""
    constants = sorted(description["constants"])
    code_of = {text: code for code, text in enumerate(constants)}
    codes = np.array([code_of[text] for text in description["constants"]], np.int32)
    tables, beliefs = [], [np.empty(0)]
    for number, entry in enumerate(description["predicates"]):
        arguments, values, is_target, truth, sources, lines = (
            arrays[f"predicate{number}.{name}"]
            for name in ("arguments", "values", "is_target", "truth", "sources", "lines")
        )
        arguments = codes[arguments]
        observed = np.where(is_target, np.nan, values)
        table = Table(_predicate(entry, folder), entry["open"], 0, arguments, observed, truth, sources, lines)
        tables.append(sorted_table(table))
        beliefs.append(values[is_target][np.lexsort(arguments[is_target].T[::-1])])
    return Facts(constants, numbered(tables)), codes, np.concatenate(beliefs)


def _predicate(entry: _Json, folder: Path) -> Predicate:
    location = _location(entry["place"], folder)
    sources = (
        DataSource("observations", "all", named_path(source["file"], folder), location)
        if "file" in source
        else DataSource("observations", "all", (), _location(source["place"], folder))
        for source in entry["sources"]
    )
    return Predicate(entry["name"], tuple(entry["types"]), location, tuple(sources), entry["open"])


def _location(entry: list[Any], folder: Path) -> Location:
    return Location(named_path(entry[0], folder), *entry[1:])


def _model(description: _Json, facts: Facts, folder: Path) -> Model:
    documents = [_document(entry, folder) for entry in description["files"]]
    statements = _statements(description["statements"], documents)
    path = named_path(description["model"], folder)
    config = Config(Source(path, ""), {key: table.predicate for key, table in facts.tables.items()})
    relax = description["relax"]
    options = EngineOptions(True, relax["multiplier"], relax["squared"]) if relax else EngineOptions()
    return Model(path, documents, statements, config, options=options)


def _statements(entries: list[_Json], documents: list[Document]) -> list[Statement]:
    return [documents[entry["file"]].statements[entry["position"]] for entry in entries]


def _document(entry: _Json, folder: Path) -> Document:
    source = Source(named_path(entry["path"], folder), entry["text"])
    rules, comments = (
        [stretched(source, text, Span(start, end)) for text, start, end in entry[key]] for key in ("rules", "comments")
    )
    document = parse_inline(source, rules, ())
    if len(document.statements) != len(rules):
        raise ValueError("a rule in it is not valid")
    document.comments[:] = [Fragment(excerpt, Span(0, len(excerpt.text))) for excerpt in comments]
    return document


def _duals(description: _Json, arrays: _Arrays, grounding: Grounding, codes: Ints) -> Floats:
    duals = np.zeros(grounding.problem.row_count)
    for number, (entry, rule) in enumerate(zip(description["rules"], grounding.rules, strict=True)):
        stored = codes[arrays[f"rule{number}.bindings"]]
        found = find_rows(stored, _bindings(rule, entry["variables"]), len(codes))
        duals[rule.rows] = np.append(arrays[f"rule{number}.duals"], 0.0)[found]
    return duals
