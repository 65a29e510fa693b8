"""A grounding needs an atom of an open predicate that is neither a target nor observed.

## Why it matters
An unlisted atom of a closed predicate is 0, but that of an open predicate has no value, and PSL creates no atoms by
itself. With the option `pam.throw` set to `false`, such groundings are left out and this is only a warning.

## Example
```psl
1.0: Friends(A, B) & Smokes(A) -> Smokes(B)
```
```data
observed Friends/2: ann bob; ann cy
observed Smokes/1: ann
target Smokes/1: bob
```

## Use instead
List the atoms as targets or observations, or add an atom to the body that holds only where they are listed.
```psl
1.0: Friends(A, B) & Smokes(A) -> Smokes(B)
```
```data
observed Friends/2: ann bob; ann cy
observed Smokes/1: ann
target Smokes/1: bob; cy
```
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from psl_lsp.diagnostics import Diagnostic, Fix, Related, counted
from psl_lsp.engine.grounding import GroundedRule
from psl_lsp.engine.grounding.bindings import Bindings
from psl_lsp.lint.check import Check
from psl_lsp.lint.data_stage import Grounded
from psl_lsp.lint.evidence.columns import better_slot, disjoint_slots, likely_spelling, sample_of, strangers
from psl_lsp.lint.evidence.lookalikes import lookalike
from psl_lsp.lint.evidence.wording import binding_at, constant_text, examples, listed_at
from psl_lsp.lint.rewriting import guarding
from psl_lsp.model.config import Config, DataSource, Predicate, Split, canonical
from psl_lsp.model.data.appending import append_rows
from psl_lsp.model.model import Model
from psl_lsp.syntax.printing import written_out
from psl_lsp.syntax.tokens import quote
from psl_lsp.syntax.tree import Atom, Constant

CHECK = Check("missing-target", "error")

# A fix travels to the editor with its diagnostic.
_MAX_ADDED_ROWS = 100_000


class _Need(NamedTuple):
    """`bindings` has one for each unlisted atom that `atom` stands for."""

    rule: GroundedRule
    atom: Atom
    bindings: Bindings


@CHECK.on_data
def _unlisted_atoms(grounded: Grounded) -> Iterator[Diagnostic]:
    needs: dict[str, list[_Need]] = defaultdict(list)
    for rule in grounded.grounding.rules:
        for term, bindings in rule.block.missing.items():
            atom = rule.form.terms[term].atom
            needs[atom.key].append(_Need(rule, atom, bindings))
    model = grounded.model
    shared = _shared_files(model) if needs else set()
    for key, of_predicate in needs.items():
        assert model.config
        predicate = model.predicates[key]
        source = _place_for_targets(predicate, model.split, shared)
        fixes = list(_additions(model.config, predicate, source, of_predicate)) if source else []
        for need in of_predicate:
            found = _report(need, predicate, source, fixes)
            if model.options.drop_missing_targets:
                message = f"{found.message} Until then, `pam.throw` is off, so those groundings are left out."
                found = replace(found, severity="warning", message=message)
            yield found


def _report(need: _Need, predicate: Predicate, source: DataSource | None, additions: list[Fix]) -> Diagnostic:
    rule, atom, bindings = need
    names = examples(bindings.size, lambda position: written_out(atom, binding_at(bindings, position)))
    if bindings.size == 1:
        problem, pronoun = f"This rule needs {names}, which is neither a target nor observed.", "it"
    else:
        problem = f"This rule needs {counted(bindings.size, 'atom')} that are neither targets nor observed: {names}."
        pronoun = "them"
    place = f"the targets of `{predicate.name}` in `{predicate.location.path.name}`"
    if source and isinstance(source.content, Path):
        place = f"`{source.content.name}`"
    suspicion, corrections = _suspicion(need)
    advice = f"{suspicion} If not, add" if suspicion else "Add"
    origin = Related(source.location, "The targets are given here.") if source else None
    related = [origin or Related(predicate.location, f"`{predicate.name}` is declared here.")]
    facts = bindings.catalog.facts
    twin = lookalike(facts, predicate, next(_rows(atom, bindings.take(np.arange(1)), predicate)))
    if twin is not None and not corrections:
        advice = f"`{facts.text_of(twin)}` is listed, but letter case and every character count. Correct one, or add"
        related.append(listed_at(facts, twin))
    location = rule.statement.excerpt.locate(atom.span)
    return CHECK.at(location, f"{problem} {advice} {pronoun} to {place}.", related, [*corrections, *additions])


def _suspicion(need: _Need) -> tuple[str, list[Fix]]:
    """A slip in the rule that would explain why none of these atoms is listed."""
    form, catalog, excerpt = need.rule.form, need.bindings.catalog, need.rule.statement.excerpt
    for stranger in (found for found in strangers(form, catalog) if found.slot.atom is need.atom):
        constant = constant_text(stranger.constant.value)
        if meant := likely_spelling(catalog, stranger):
            fix = Fix(f"Change to {constant_text(meant)}", (excerpt.edit(stranger.constant.span, quote(meant)),), False)
            return f"Did you mean {constant_text(meant)} for {constant}?", [fix]
        return f"Is {constant} a slip? The data has {sample_of(catalog, stranger.slot)} there.", []
    for first, second in disjoint_slots(form, catalog):
        if second.atom is need.atom and better_slot(catalog, second, first):
            return f"Are the arguments in the wrong order? No constant of {first} is in {second}.", []
    for left, right in combinations(need.atom.variables, 2):
        if np.array_equal(need.bindings.codes(left), need.bindings.codes(right)):
            fixes = [rewrite.placed(excerpt) for rewrite in guarding(form.rule, left, right, excerpt.text)]
            return f"Does the body lack the guard `({left} != {right})`?", fixes
    return "", []


def _place_for_targets(predicate: Predicate, split: Split, shared: set[Path]) -> DataSource | None:
    """The last source of targets that is not also read as something else."""
    return next(
        (found for found in reversed(predicate.sources_of("targets", split)) if found.content not in shared), None
    )


def _shared_files(model: Model) -> set[Path]:
    """Those that several predicates or partitions read."""
    uses = {
        (source.content, key, source.partition)
        for key, predicate in model.predicates.items()
        for source in predicate.sources
        if isinstance(source.content, Path)
    }
    return {path for path, count in Counter(path for path, _, _ in uses).items() if count > 1}


def _additions(config: Config, predicate: Predicate, source: DataSource, needs: list[_Need]) -> Iterator[Fix]:
    """One fix serves all rules, so that an atom that several of them need is added once."""
    if sum(need.bindings.size for need in needs) > _MAX_ADDED_ROWS:
        return
    rows = sorted({row for need in needs for row in _rows(need.atom, need.bindings, predicate)})
    if edit := append_rows(config, predicate, source, rows):
        title = f"Add {counted(len(rows), 'target')} of `{predicate.name}` to `{edit.location.path.name}`"
        yield Fix(title, (edit,), safe=False)


def _rows(atom: Atom, bindings: Bindings, predicate: Predicate) -> Iterator[tuple[str, ...]]:
    constants = bindings.catalog.facts.constants
    columns = [
        [canonical(argument.value, column) or argument.value] * bindings.size
        if isinstance(argument, Constant)
        else [constants[code] for code in bindings.codes(argument.name).tolist()]
        for argument, column in zip(atom.arguments, predicate.types, strict=True)
    ]
    return zip(*columns, strict=True)
