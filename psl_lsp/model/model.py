"""One immutable snapshot of a model's text. It names the data, but has read none."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.model.config import Config, Predicate, Split
from psl_lsp.model.types import Types, read_types
from psl_lsp.source import Source
from psl_lsp.syntax.docs import Docs, read_docs
from psl_lsp.syntax.document import Document, Statement
from psl_lsp.syntax.tree import Atom


@dataclass(frozen=True)
class EngineOptions:
    """The options of a config that change the result and that we honour."""

    relax: bool = False
    relax_multiplier: float = 100.0
    relax_squared: bool = True
    drop_missing_targets: bool = False
    exact: bool = False


@dataclass(frozen=True, eq=False)
class Model:
    """`path` is the file that was asked for. With no config, `candidates` are those between which nothing decides.

    `documents` has the rules of every split, and `statements` those of this one. `diagnostics` are the findings of
    loading, apart from the documents' own errors.
    """

    path: Path
    documents: list[Document]
    statements: list[Statement]
    config: Config | None = None
    split: Split = "infer"
    options: EngineOptions = field(default_factory=EngineOptions)
    candidates: list[Path] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)

    @property
    def predicates(self) -> dict[str, Predicate]:
        return self.config.predicates if self.config else {}

    @cached_property
    def sources(self) -> dict[Path, Source]:
        """Its rule files and its config."""
        sources = [document.source for document in self.documents] + ([self.config.source] if self.config else [])
        return {source.path: source for source in sources}

    @cached_property
    def signatures(self) -> set[tuple[str, int]]:
        """The keys and arities with which the rules of any split use predicates."""
        statements = (statement for document in self.documents for statement in document.statements)
        return set[tuple[str, int]]().union(*[statement.rule.signatures for statement in statements])

    @cached_property
    def misfits(self) -> dict[tuple[str, int], int]:
        """The signatures that disagree with the declaration, or else the first use, each with the right arity."""
        uses = Counter(key for key, _ in self.signatures)
        arities = {key: predicate.arity for key, predicate in self.predicates.items()}
        disputed = (key for key, count in uses.items() if count > 1 and key not in arities)
        arities |= {key: len(self.first_uses[key][1].arguments) for key in disputed}
        return {(key, arity): arities[key] for key, arity in self.signatures if arities.get(key, arity) != arity}

    @cached_property
    def first_uses(self) -> dict[str, tuple[Statement, Atom]]:
        """The first atom of each predicate that a rule of any split uses."""
        uses: dict[str, tuple[Statement, Atom]] = {}
        for statement in (statement for document in self.documents for statement in document.statements):
            for atom in statement.rule.all(Atom):
                if atom.key not in uses:
                    uses[atom.key] = (statement, atom)
        return uses

    @cached_property
    def docs(self) -> Docs:
        return read_docs(self.documents)

    @cached_property
    def types(self) -> Types:
        return read_types(self.docs)
