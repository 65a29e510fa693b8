"""Hovers, in Markdown: what the thing under the cursor means, and what the last run made of it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from psl_lsp.diagnostics import counted, listed
from psl_lsp.explain.numbers import force_text, told_apart, value_text
from psl_lsp.ide.digests import AtomResult, Pressure, Results, key_of
from psl_lsp.ide.formulas import clause, formula, guard_parts
from psl_lsp.ide.hints import count_text
from psl_lsp.ide.markdown import block, code, prose
from psl_lsp.ide.names import PredicateName, mention_at
from psl_lsp.ide.predicates import describe, sample_rows, signature_of
from psl_lsp.ide.snapshot import Snapshot
from psl_lsp.ide.types import describe_type, type_at
from psl_lsp.ide.words import comment_at, rule_at
from psl_lsp.model.forms import Guard, LinearForm, form_of
from psl_lsp.source import Location
from psl_lsp.syntax.docs import PLACEHOLDER
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.printing import written_out
from psl_lsp.syntax.tree import Atom, Comparison, Filter

_DIVIDER = "---"
_STALE = "**These results are stale**: the model has changed since it was run."


class Hover(NamedTuple):
    markdown: str
    location: Location


class Links(NamedTuple):
    """Each makes the Markdown that opens something in a panel, or nothing if the client has none."""

    atom: Callable[[str], str] = lambda _: ""
    rule: Callable[[int], str] = lambda _: ""


_NO_LINKS = Links()


def hover(snapshot: Snapshot, offset: int, links: Links = _NO_LINKS) -> Hover | None:
    rule = None if comment_at(snapshot.document, offset) else rule_at(snapshot.document, offset)
    if isinstance(rule, Statement):
        paragraphs, location = _in_statement(snapshot, rule, rule.excerpt.text_offset(offset), links)
    elif (mention := mention_at(snapshot, offset)) and isinstance(mention.name, PredicateName):
        paragraphs, location = _predicate(snapshot, mention.name.key), mention.location
    elif name := type_at(snapshot, offset):
        paragraphs, location = describe_type(snapshot.model, name.text), name.location
    else:
        return None
    return Hover("\n\n".join(filter(None, paragraphs)), location) if paragraphs else None


def _in_statement(snapshot: Snapshot, statement: Statement, cursor: int, links: Links) -> tuple[list[str], Location]:
    rule, locate = statement.rule, statement.excerpt.locate
    form = form_of(rule) if snapshot.analysis.is_sound(statement) else None
    for position, atom in enumerate(rule.all(Atom)):
        if atom.span.start <= cursor < atom.span.end:
            return _atom(snapshot, statement, position, links), locate(atom.span)
    for guard in form.guards if form else ():
        if guard.comparison.span.start <= cursor < guard.comparison.span.end:
            return _guard(guard), locate(guard.comparison.span)
    for node in rule.all(Filter):
        if node.span.start <= cursor < node.span.end:
            return _filter(node, statement), locate(node.span)
    return _rule(snapshot, statement, form, links), statement.location


def _predicate(snapshot: Snapshot, key: str, written: str = "", *, with_rows: bool = True) -> list[str]:
    """The heading is the atom as it is `written`, unless a comment has named the parameters."""
    if (signature := signature_of(snapshot.model, key)) is None:
        return []
    sample = snapshot.samples.get(key)
    rows = [sample_rows(signature.name, sample)] if with_rows and sample and sample.rows else []
    heading = written if written and key not in snapshot.model.docs.predicates else str(signature)
    return [block(heading), *describe(snapshot, signature), *rows]


def _atom(snapshot: Snapshot, statement: Statement, position: int, links: Links) -> list[str]:
    atom, results = statement.rule.all(Atom)[position], snapshot.results
    figures = _figures(snapshot, statement, links)
    if results is None or figures is None:
        return [*_predicate(snapshot, atom.key, written_out(atom)), *_absence(snapshot)]
    explained = results.atoms.get(key_of(statement))
    found = explained[position] if explained else []
    paragraphs = _predicate(snapshot, atom.key, written_out(atom), with_rows=not found)
    paragraphs += [_DIVIDER, *_caveats(snapshot, results)]
    paragraphs.append("\n".join(line for one in found for line in _atom_lines(snapshot, one, links)))
    if explained is None:
        paragraphs.append("*Its atoms are still being explained.*" if results.pending else "*Run again for its atoms.*")
    elif not results.reviewed and not all(one.observed for one in found):
        paragraphs.append(f"*It is not known{' yet' * results.pending} which atoms are undecided.*")
    return [*paragraphs, _DIVIDER, f"This rule: {figures}"]


def _atom_lines(snapshot: Snapshot, atom: AtomResult, links: Links) -> Iterator[str]:
    verdict = f"{code(atom.atom)} = **{value_text(atom.value)}**" + ", observed" * atom.observed
    if atom.undecided:
        verdict += ", **undecided** between {} and {}".format(*told_apart(*atom.undecided))
    yield "- " + " · ".join(filter(None, [verdict, prose(atom.sentence), links.atom(atom.atom)]))
    if not atom.observed:
        yield f"  - ↑ {_pressure(snapshot, atom.up, 'up')}"
        yield f"  - ↓ {_pressure(snapshot, atom.down, 'down')}"


def _pressure(snapshot: Snapshot, pressure: Pressure | None, direction: str) -> str:
    if pressure is None:
        return f"No active rule pushes it {direction}."
    is_here = pressure.path == str(snapshot.source.path) and not snapshot.stale
    rule = f"**{prose(pressure.rule)}**" + f" (line {pressure.line})" * is_here
    force = f"force {force_text(pressure.force)}" if round(pressure.force, 9) else "no force"
    return f"{rule} pushes {direction} with {force}: {prose(pressure.text)}"


def _rule(snapshot: Snapshot, statement: Statement, form: LinearForm | None, links: Links) -> list[str]:
    paragraphs = []
    if docs := snapshot.model.docs.rules.get(statement):
        words = [docs.name and f"**{prose(docs.name)}**", prose(PLACEHOLDER.sub(r"\1", docs.description))]
        paragraphs.append(": ".join(filter(None, words)))
    if form:
        if form.logical:
            paragraphs += ["As a clause:", block(clause(form))]
        opening = "A hard constraint. Each grounding must satisfy" if form.hard else "Each grounding costs"
        paragraphs += [f"{opening}:", block(formula(form))]
        if form.guards:
            paragraphs.append(f"It is grounded only where {listed(list(map(_condition, form.guards)))}.")
    if original := snapshot.analysis.sound.duplicates.get(statement):
        return [*paragraphs, f"Inference skips it, because it repeats the rule on line {original.location.line + 1}."]
    if snapshot.results and (figures := _figures(snapshot, statement, links)):
        return [*paragraphs, _DIVIDER, *_caveats(snapshot, snapshot.results), figures]
    if count := snapshot.counts.get(key_of(statement)):
        paragraphs.append(f"It has {count_text(count)}.")
    return [*paragraphs, *_absence(snapshot)]


def _absence(snapshot: Snapshot) -> list[str]:
    return ["The results are stale, and have nothing on this rule as it is now."] * snapshot.stale


def _figures(snapshot: Snapshot, statement: Statement, links: Links) -> str | None:
    result = snapshot.results.rules.get(key_of(statement)) if snapshot.results else None
    if result is None or statement in snapshot.analysis.sound.duplicates:
        return None
    counts = [counted(result.groundings, "grounding"), f"{result.active:,} active", f"{result.violated:,} violated"]
    cost = f"total cost {result.cost:,.0f}" if result.cost >= 9999.5 else f"total cost {round(result.cost, 6):.4g}"
    return " · ".join(filter(None, [*counts, cost, links.rule(result.number)]))


def _caveats(snapshot: Snapshot, results: Results) -> Iterator[str]:
    if snapshot.other_model:
        yield f"From the run of {code(snapshot.other_model.name)}."
    if snapshot.stale:
        yield _STALE
    if results.status != "optimal":
        yield "**The solver stopped short** of a proven optimum."
    if results.decisions:
        yield f"{counted(results.decisions, 'decision')} of yours shaped this result."


def _guard(guard: Guard) -> list[str]:
    paragraphs = [f"A **guard**: the rule is grounded only where {_condition(guard)}. It has no value and no cost."]
    if guard.comparison.operator == "%":
        paragraphs.append("So each pair counts once. Text sorts by character, and integers by size.")
    return paragraphs


def _condition(guard: Guard) -> str:
    left, relation, right = guard_parts(guard)
    return f"{code(left)} {relation} {code(right)}"


def _filter(node: Filter, statement: Statement) -> list[str]:
    variable, condition = code(node.variable.name), code(statement.excerpt[node.condition.span])
    truth = "" if isinstance(node.condition, Comparison) else " An atom counts as true if its value is above 0."
    return [f"A **filter**: the sum covers only those {variable} for which {condition} holds.{truth}"]
