"""From a path to a model: the rules and the config that belong together."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from psl_lsp.diagnostics import Diagnostic, ModelError, Severity, UsageError, listed, shortened
from psl_lsp.files import Reader, absolute, read_source, stamp_of
from psl_lsp.model.caching import cached_per_file
from psl_lsp.model.config import Config, Split
from psl_lsp.model.discovery import configs_for, rule_files_for
from psl_lsp.model.generating import with_generated_targets
from psl_lsp.model.model import Model
from psl_lsp.model.options import engine_options, inference_findings
from psl_lsp.model.reading import CONFIG_SUFFIXES, read_config
from psl_lsp.settings import load_settings
from psl_lsp.source import Location, Source, Span
from psl_lsp.spelling import nearest
from psl_lsp.syntax.document import Document, Excerpt, Statement
from psl_lsp.syntax.parser import parse_file, parse_inline

_MOST_SIBLINGS = 200
_CONFIG_KINDS = listed([f"`{suffix}`" for suffix in CONFIG_SUFFIXES], "or")


def load_model(path: Path, *, data: Path | None = None, split: Split = "infer", read: Reader = read_source) -> Model:
    """`path` is a rule file or a config, and `data` the config to use for a rule file. All paths become absolute.

    Bad content ends up in the model's diagnostics. Raises `ModelError` only if `path` itself cannot be read.
    """
    path = absolute(path)
    if data is not None and data.suffix.lower() not in CONFIG_SUFFIXES:
        raise UsageError(f"`{data.name}` is no config. Expected a name that ends in {_CONFIG_KINDS}.")
    require_model_suffix(path)
    if path.suffix.lower() == ".psl":
        return _from_rule_file(read(path), data, split, read)
    if data is not None:
        raise UsageError(f"`{path.name}` is a config and names its own data. Only a `.psl` file takes a second config.")
    return _from_config(read_config(read(path)), split, read)


def require_model_suffix(path: Path) -> None:
    if path.suffix.lower() not in (".psl", *CONFIG_SUFFIXES):
        raise UsageError(
            f"`{path.name}` is no model. Expected a `.psl` file, or a config that ends in {_CONFIG_KINDS}."
        )


def read_document(source: Source) -> Document:
    """The rules of one file alone, whether it is a rule file or a config."""
    return _file_document(source) if source.path.suffix.lower() == ".psl" else _inline_document(source)


def dependencies(model: Model) -> set[Path]:
    """The files that a model, its data and its settings are read from, whether or not they exist."""
    paths = {model.path, *model.candidates, *(document.source.path for document in model.documents)}
    if settings := load_settings(model.path).source:
        paths.add(settings.path)
    if config := model.config:
        paths.update([config.source.path], (path for path, _ in [*config.rule_files, *config.data_files]))
    return paths


def _from_rule_file(source: Source, data: Path | None, split: Split, read: Reader) -> Model:
    config_path, candidates = (absolute(data), []) if data else configs_for(source.path, split, read)
    diagnostics: list[Diagnostic] = []
    if config_path:
        try:
            return _assemble(source.path, read_config(read(config_path)), source.path, split, read)
        except ModelError as error:
            diagnostics += error.diagnostics
    document = _file_document(source)
    return Model(
        source.path, [document], document.statements, split=split, candidates=candidates, diagnostics=diagnostics
    )


def _from_config(config: Config, split: Split, read: Reader) -> Model:
    path = config.source.path
    if config.rules:
        return _assemble(path, config, None, split, read)
    rule_file, candidates = rule_files_for(path, read)
    model = _assemble(path, config, rule_file, split, read)
    model.candidates.extend(candidates)
    if rule_file is None and config.complete:
        names = listed([f"`{candidate.name}`" for candidate in candidates[:5]], "or", total=len(candidates))
        reason = f"Its rule file could be {names}." if candidates else "There is no `.psl` file beside it."
        location = Location(path, 0, 0, 0, len(config.source.line(0)))
        model.diagnostics.append(
            Diagnostic("missing-file", "warning", f"This config names no rules. {reason}", location)
        )
    return model


def _assemble(path: Path, config: Config, rule_file: Path | None, split: Split, read: Reader) -> Model:
    """A rule file that the config does not name takes the place of the config's common rules."""
    diagnostics = [*config.diagnostics, *_missing_data(config, split)]
    if split == "infer":
        diagnostics += inference_findings(config)
    files = [(file, source.split, source.location) for file, source in config.rule_files]
    splits: set[Split] = {"all", split}
    if rule_file and all(file != rule_file for file, _, _ in files):
        files = [(rule_file, split, Location(rule_file)), *(named for named in files if named[1] != "all")]
        splits = {split}
    documents: dict[Path, Document] = {}
    for file, _, location in files:
        try:
            documents[file] = _file_document(read(file))
        except ModelError as error:
            diagnostics += error.diagnostics if stamp_of(file) else [_missing(file, location, "error")]
    in_split = dict.fromkeys(file for file, file_split, _ in files if file_split in splits and file in documents)
    statements = [statement for file in in_split for statement in documents[file].statements]
    if len(config.rules) > len(config.rule_files) or config.comments:
        documents[config.source.path] = inline = _inline_document(config.source)
        statements += _statements_of(inline, config, splits)
        diagnostics += _miscounted_rules(inline)
    options = engine_options(config, split)
    return with_generated_targets(
        Model(path, list(documents.values()), statements, config, split, options, [], diagnostics)
    )


def _statements_of(inline: Document, config: Config, splits: set[Split]) -> list[Statement]:
    starts = {rule.content.start for rule in config.rules if rule.split in splits and isinstance(rule.content, Excerpt)}
    return [statement for statement in inline.statements if statement.excerpt.start in starts]


def _miscounted_rules(inline: Document) -> Iterator[Diagnostic]:
    counts = Counter(statement.excerpt for statement in inline.statements)
    broken = {fragment.excerpt for fragment in inline.broken}
    for excerpt in inline.excerpts:
        if counts[excerpt] != 1 and excerpt not in broken:
            message = f"LINQS needs exactly one rule in each text of this list, and this one has {counts[excerpt]}."
            yield Diagnostic("linqs-differs", "warning", message, excerpt.locate(Span(0, len(excerpt.text))))


@cached_per_file(16)
def _file_document(source: Source) -> Document:
    return parse_file(source)


@cached_per_file(16)
def _inline_document(source: Source) -> Document:
    config = read_config(source)
    # A YAML alias can give one rule to several splits.
    excerpts = {rule.content.start: rule.content for rule in config.rules if isinstance(rule.content, Excerpt)}
    return parse_inline(source, [excerpts[start] for start in sorted(excerpts)], config.comments)


def _missing_data(config: Config, split: Split) -> Iterator[Diagnostic]:
    """A missing file is only a hint if this split can do without it."""
    for path, source in config.data_files:
        if stamp_of(path) is None:
            needed = source.split in ("all", split) and (source.partition != "truth" or split != "infer")
            yield _missing(path, source.location, "warning" if needed else "hint")


def _missing(path: Path, location: Location, severity: Severity) -> Diagnostic:
    name = shortened(path.name)
    try:
        siblings = [sibling.name for sibling in islice(path.parent.iterdir(), _MOST_SIBLINGS)]
    except OSError:
        message = f"`{name}` is missing: there is no folder `{path.parent}`."
    else:
        below = (
            f"{sibling}/{path.name}" for sibling in sorted(siblings) if stamp_of(path.parent / sibling / path.name)
        )
        meant = next(below, None) or nearest(path.name, siblings, likeness=0.9)
        message = f"`{name}` is not a file in `{path.parent}`."
        if meant not in (None, path.name):
            message += f" Did you mean `{meant}`?"
    return Diagnostic("missing-file", severity, message, location)
