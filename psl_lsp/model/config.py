"""What a `.data` file or a JSON or YAML config says, whichever of them said it."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args
from unicodedata import normalize

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.source import Location, Source
from psl_lsp.syntax.document import Excerpt, Fragment

if TYPE_CHECKING:
    from psl_lsp.arrays import Ints
    from psl_lsp.model.data.cells import Cells

Partition = Literal["observations", "targets", "truth"]
Split = Literal["all", "learn", "validation", "infer"]
ArgumentType = Literal["UniqueStringID", "UniqueIntID", "String", "Integer", "Long", "Double"]
Family = Literal["discrete", "continuous", "categorical", "ranking", "weighted"]

_LONGEST_COMPOSED = 1000


@dataclass(frozen=True)
class Query:
    """A `table` or else a `select`, in a SQLite file or at the URL that the environment has under a name."""

    database: Path | str
    schema: str
    table: str
    select: str


@dataclass(frozen=True, eq=False)
class Given:
    """Rows from a Python program. Those of one width are a batch: their columns, and their numbers."""

    batches: "list[tuple[list[Cells], Ints]]"


@dataclass(frozen=True)
class Domain:
    """The constants of a type: those it lists, and those in some `columns`, each a predicate's key and a position."""

    name: str
    constants: frozenset[str]
    columns: tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Generated:
    """Every atom with an argument from each domain, unless another source lists it."""

    domains: tuple[Domain, ...]


@dataclass(frozen=True, slots=True)
class DataSource:
    """A tuple is one inline row. `location` is where the model gives it, and `columns` names the ones to read."""

    partition: Partition
    split: Split
    content: Path | tuple[str, ...] | Query | Given | Generated
    location: Location
    columns: tuple[str, ...] = ()

    @property
    def is_parquet(self) -> bool:
        return isinstance(self.content, Path) and self.content.suffix.lower() in (".parquet", ".pq")

    @property
    def is_plain(self) -> bool:
        """Whether it is an inline row, or a text file with nothing in a row but an atom."""
        return isinstance(self.content, Path | tuple) and not self.columns and not self.is_parquet


@dataclass(frozen=True, slots=True)
class Evaluation:
    """A family of metrics that the config asks for, with the names and values of its own options."""

    family: Family
    options: tuple[tuple[str, str], ...] = ()
    primary: bool = False


@dataclass(frozen=True)
class Predicate:
    """`location` covers the name where it is declared, and `mentions` its name elsewhere in the config.

    `declared_open` is the word in a `.data` file, or true for `force-open`; otherwise the targets decide. The values
    of an `external` predicate come from Java code or a neural network, which we cannot run.
    """

    name: str
    types: tuple[ArgumentType, ...]
    location: Location
    sources: tuple[DataSource, ...] = ()
    declared_open: bool | None = None
    mentions: tuple[Location, ...] = ()
    external: bool = False
    evaluations: tuple[Evaluation, ...] = ()
    has_default_types: bool = False

    @property
    def key(self) -> str:
        return self.name.upper()

    @property
    def arity(self) -> int:
        return len(self.types)

    def sources_of(self, partition: Partition, split: Split) -> list[DataSource]:
        return [source for source in self.sources if source.partition == partition and source.split in ("all", split)]

    def is_open(self, split: Split) -> bool:
        return bool(self.sources_of("targets", split)) if self.declared_open is None else self.declared_open

    @cached_property
    def open_splits(self) -> tuple[Split, ...]:
        return tuple(split for split in get_args(Split) if self.is_open(split))


@dataclass(frozen=True)
class RuleSource:
    """A rule file, or one inline rule."""

    split: Split
    content: Path | Excerpt
    location: Location


@dataclass(frozen=True)
class Option:
    split: Split
    name: str
    value: str
    location: Location


@dataclass(frozen=True)
class Config:
    """Predicates are keyed in upper case. A broken config has as much as could be read, and is not `complete`."""

    source: Source
    predicates: dict[str, Predicate] = field(default_factory=dict)
    rules: list[RuleSource] = field(default_factory=list)
    options: list[Option] = field(default_factory=list)
    comments: list[Fragment] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    complete: bool = True

    @cached_property
    def data_files(self) -> list[tuple[Path, DataSource]]:
        sources = (source for predicate in self.predicates.values() for source in predicate.sources)
        return [(source.content, source) for source in sources if isinstance(source.content, Path)]

    @cached_property
    def has_queries(self) -> bool:
        sources = (source for predicate in self.predicates.values() for source in predicate.sources)
        return any(isinstance(source.content, Query) for source in sources)

    @cached_property
    def data_places(self) -> dict[Path, list[Location]]:
        """Where the config names each data file."""
        places: dict[Path, list[Location]] = {}
        for path, source in self.data_files:
            places.setdefault(path, []).append(source.location)
        return places

    @cached_property
    def rule_files(self) -> list[tuple[Path, RuleSource]]:
        return [(source.content, source) for source in self.rules if isinstance(source.content, Path)]

    @cached_property
    def signatures(self) -> frozenset[tuple[str, int]]:
        return frozenset((predicate.name, predicate.arity) for predicate in self.predicates.values())

    @cached_property
    def is_typed(self) -> bool:
        """Whether any column has another type than the usual one."""
        return any(kind != "UniqueStringID" for predicate in self.predicates.values() for kind in predicate.types)

    @cached_property
    def inline_places(self) -> dict[int, Location]:
        """Where each inline rule's string is, with its quotes, by the start of its excerpt."""
        return {rule.content.start: rule.location for rule in self.rules if isinstance(rule.content, Excerpt)}

    @cached_property
    def first_use_of(self) -> dict[Split, Location]:
        """For each split that the config has anything for, the first such rule, option or data."""
        sources = [source for predicate in self.predicates.values() for source in predicate.sources]
        uses: list[RuleSource | Option | DataSource] = [*self.rules, *self.options, *sources]
        return {use.split: use.location for use in reversed(uses)}

    def option(self, name: str, split: Split) -> Option | None:
        """A split's own option overrides the common one."""
        given = {option.split: option for option in self.options if option.name == name}
        return given.get(split) or given.get("all")


def composed(text: str) -> str:
    """The same for all encodings of one text, such as `é` as one character and as `e` with an accent after it."""
    # Putting a pile of accents in order takes quadratic time.
    return normalize("NFC", text) if len(text) <= _LONGEST_COMPOSED else text


def canonical(text: str, column: ArgumentType) -> str | None:
    """One spelling for each value of a column, so that `010` is `10` among integers. None if it is no such value."""
    if column in ("UniqueStringID", "String"):
        return text
    if "_" in text:
        return None
    try:
        return repr(float(text)) if column == "Double" else str(int(text))
    except ValueError:
        return None
