"""A predicate as the editor presents it, from whatever tells of it: the config, a comment, the rules, the data."""

from typing import NamedTuple

from psl_lsp.diagnostics import counted
from psl_lsp.explain.numbers import value_text
from psl_lsp.ide.digests import Sample
from psl_lsp.ide.markdown import block, prose
from psl_lsp.ide.snapshot import Snapshot
from psl_lsp.ide.types import describe_arguments
from psl_lsp.model.model import Model
from psl_lsp.syntax.docs import PLACEHOLDER
from psl_lsp.syntax.printing import fresh_variables
from psl_lsp.syntax.tokens import quote
from psl_lsp.syntax.tree import Constant

_LONGEST_CONSTANT = 60


class Signature(NamedTuple):
    """`is_open` is None for a predicate that no config declares."""

    name: str
    parameters: list[str]
    meaning: str
    is_open: bool | None

    def __str__(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"


def predicate_keys(model: Model) -> list[str]:
    if model.config and model.config.complete:
        return list(model.predicates)
    return list({**model.predicates, **model.docs.predicates, **model.first_uses})


def signature_of(model: Model, key: str) -> Signature | None:
    """The parameters are named by its comment, or else after its first use."""
    declared, note, use = model.predicates.get(key), model.docs.predicates.get(key), model.first_uses.get(key)
    spellings = []
    if note:
        spellings.append((note.name, [parameter.text for parameter in note.parameters]))
    if use:
        spellings.append((use[1].name, ["" if isinstance(one, Constant) else one.name for one in use[1].arguments]))
    if not declared and not spellings:
        return None
    name, arity = (declared.name, declared.arity) if declared else (spellings[0][0], len(spellings[0][1]))
    fitting = (names for _, names in spellings if len(names) == len(set(names) - {""}) == arity)
    parameters = next(fitting, None) or fresh_variables(arity)
    meaning = PLACEHOLDER.sub(r"\1", note.text) if note else ""
    return Signature(name, parameters, meaning, declared.is_open(model.split) if declared else None)


def describe(snapshot: Snapshot, signature: Signature) -> list[str]:
    """Paragraphs of Markdown on its meaning and openness."""
    openness = {
        True: "**Open**: inference finds the beliefs of its targets.",
        False: "**Closed**: its values are given, and an atom that is not listed is 0.",
        None: "No config declares it.",
    }[signature.is_open]
    if sample := snapshot.samples.get(signature.name.upper()):
        targets = f" and {counted(sample.targets, 'target')}" if signature.is_open else ""
        openness += f" It has {counted(sample.observations, 'observation')}{targets}."
    typed = describe_arguments(snapshot.model, signature.name.upper(), len(signature.parameters))
    return [prose(signature.meaning), openness, *typed] if signature.meaning else [openness, *typed]


def sample_rows(name: str, sample: Sample) -> str:
    lines = []
    for arguments, value in sample.rows:
        short = (text if len(text) <= _LONGEST_CONSTANT else text[:_LONGEST_CONSTANT] + "…" for text in arguments)
        lines.append(f"{name}({', '.join(map(quote, short))}) = {'?' if value is None else value_text(value)}")
    return block("\n".join(lines))
