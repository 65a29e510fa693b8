"""LINQS grounds a rule in another way on this data.

## Why it matters
The two engines would solve different problems. The message names a grounding that shows it. LINQS:

- also counts the unlisted atoms of a closed predicate in `|Y|`, which makes a mean too small;
- discards a weighted grounding that has one target with both signs, as when an atom meets a mean that includes it;
- drops an inequality whose sum has one atom, such as `2 T(X, +Y) <= 1`, as if the coefficient were 1.

Without data, the first two are reported where the rule alone makes them likely.

## Example
```psl
1.0: Rating(+Reader, Book) / |Reader| = Good(Book)
```
```data
observed Rating/2: ann emma 0.8; bob ivanhoe 0.4
target Good/1: emma; ivanhoe
```

## Use instead
A filter keeps LINQS to the listed atoms. In both engines it also leaves out those that are listed with 0.
```psl
1.0: Rating(+Reader, Book) / |Reader| = Good(Book) {Reader: Rating(Reader, Book)}
```
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from psl_lsp.arrays import Flags, Ints
from psl_lsp.diagnostics import Diagnostic, Fix, counted
from psl_lsp.engine.grounding import GroundedRule, Grounding
from psl_lsp.engine.grounding.bindings import BATCH_SIZE, Bindings, batches, spread
from psl_lsp.engine.grounding.catalog import Selection
from psl_lsp.engine.grounding.instances import Instances, instantiate
from psl_lsp.lint.check import Check
from psl_lsp.lint.data_stage import Grounded
from psl_lsp.lint.evidence.wording import binding_at, binding_text
from psl_lsp.lint.rewriting import after
from psl_lsp.model.forms import Term
from psl_lsp.syntax.coefficients import fixed_value
from psl_lsp.syntax.printing import written_out
from psl_lsp.syntax.tokens import quote
from psl_lsp.syntax.tree import Cardinality, Constant, SummationVariable

CHECK = Check("linqs-differs", "warning")

# How many summands of LINQS are put through a rule's filters.
_MAX_FILTERED = 4 * BATCH_SIZE


@CHECK.on_data
def _accents_encoded_otherwise(grounded: Grounded) -> Iterator[Diagnostic]:
    facts = grounded.facts
    for statement in (rule.statement for rule in grounded.grounding.rules):
        for constant in statement.rule.all(Constant):
            if (code := facts.code(constant.value, "String")) is not None and facts.constants[code] != constant.value:
                location = statement.excerpt.locate(constant.span)
                edit = statement.excerpt.edit(constant.span, quote(facts.constants[code]))
                message = "The data encodes the accents of this constant in another way, so LINQS finds no match."
                yield CHECK.at(location, message, fixes=[Fix("Encode it as the data does", (edit,), safe=True)])


@CHECK.on_data
def _counts_over_closed_predicates(grounded: Grounded) -> Iterator[Diagnostic]:
    """LINQS sums over every constant in the column of a closed predicate, listed with these arguments or not."""
    for rule in grounded.grounding.rules:
        for term in rule.form.terms if rule.row_count else ():
            counts = [found for found in rule.statement.rule.all(Cardinality) if found.variable.name in term.summed]
            if not counts or grounded.facts.tables[term.atom.key].is_open:
                continue
            if difference := next(_different_counts(rule, term, counts[0]), None):
                binding, ours, theirs = difference
                case = f"For {binding_text(binding)}, " if binding else ""
                passing = " that pass the filter" if _is_filtered(rule, term) else ""
                message = (
                    f"{case}`|{counts[0].variable.name}|` is {ours:,}, "
                    f"the number of listed `{written_out(term.atom, binding)}`{passing}. "
                    f"LINQS makes it {theirs:,}, as it also counts the unlisted atoms of a closed predicate."
                )
                yield CHECK.at(rule.statement.excerpt.locate(counts[0].span), message, fixes=_filtering(rule, term))


@CHECK.on_data
def _targets_with_both_signs(grounded: Grounded) -> Iterator[Diagnostic]:
    for rule in grounded.grounding.rules:
        form = rule.form
        if form.hard or form.logical:
            continue
        ups, downs = (_terms_by_predicate(rule, sign) for sign in (1, -1))
        if pairs := [(ups[key], downs[key]) for key in ups if key in downs and len({*ups[key], *downs[key]}) > 1]:
            flags = np.concatenate([np.empty(0, np.bool_), *(_clashes(found, pairs) for found in _instances(rule))])
            if len(rows := _costly(grounded.grounding, rule.rows.start + np.flatnonzero(flags))):
                cause = "It does so wherever a weighted rule pushes one target both up and down."
                yield _discarded(grounded.grounding, rule, rows, cause)


@CHECK.on_data
def _sums_of_one_atom(grounded: Grounded) -> Iterator[Diagnostic]:
    """LINQS drops `a * atom <= b` wherever `b` is 1 or more, whatever `a` is. Plain atoms need no data to show it."""
    problem = grounded.grounding.problem
    for rule in grounded.grounding.rules:
        form = rule.form
        if not all(term.summed for term in form.terms) or (form.hard and form.equality):
            continue
        rows = np.arange(rule.rows.start, rule.rows.stop)
        rows = rows[problem.row_starts[rows + 1] - problem.row_starts[rows] == 1]
        slopes, constants = problem.coefficients[problem.row_starts[rows]], problem.constants[rows]
        signs = np.sign(slopes) if form.equality else 1
        rows = rows[(signs * constants <= -1) & (signs * (slopes + constants) > 0)]
        alone = instantiate(form, rule.block.bindings.take(rows - rule.rows.start))
        if len(rows := rows[np.concatenate([np.empty(0, np.bool_), *(found.atom_counts == 1 for found in alone)])]):
            cause = "With a single summand, it overlooks the size of the coefficient."
            yield _discarded(grounded.grounding, rule, rows, cause)


def _discarded(grounding: Grounding, rule: GroundedRule, rows: Ints, cause: str) -> Diagnostic:
    example = f"`{grounding.ground_rule(int(rows[0])).text}`"
    which = example if len(rows) == 1 else f"{counted(len(rows), 'grounding')} of this rule, such as {example}"
    return CHECK.at(rule.statement.location, f"LINQS discards {which}. {cause}")


def _different_counts(rule: GroundedRule, term: Term, count: Cardinality) -> Iterator[tuple[dict[str, str], int, int]]:
    bindings = rule.block.bindings
    choices = {
        argument.name: bindings.catalog.index(Selection(term.atom.key), (position,)).firsts[:-1]
        for position, argument in enumerate(term.atom.arguments)
        if isinstance(argument, SummationVariable)
    }
    filtered = sum(len(choices.get(condition.variable.name, ())) for condition in rule.form.filters)
    if bindings.size * filtered > _MAX_FILTERED:
        bindings = bindings.take(spread(max(1, _MAX_FILTERED // filtered), bindings.size))
    for instances in instantiate(rule.form, bindings):
        ours = instances.value_of(count)
        theirs = np.prod([_passing(rule, term, instances.bindings, *choice) for choice in choices.items()], axis=0)
        for position in np.flatnonzero(ours != theirs)[:1].tolist():
            yield binding_at(instances.bindings, position), int(ours[position]), int(theirs[position])


def _passing(rule: GroundedRule, term: Term, bindings: Bindings, variable: str, rows: Ints) -> Ints:
    """How many of the constants that `rows` give a summation variable pass its filters, for each binding."""
    conditions = [found.condition for found in rule.form.filters if found.variable.name == variable]
    if not conditions:
        return np.full(bindings.size, len(rows))
    owners = np.repeat(np.arange(bindings.size), len(rows))
    summands = bindings.take(owners).summing(-1, term.atom, np.tile(rows, bindings.size))
    passed = np.all([summands.holds(condition) for condition in conditions], axis=0)
    return np.bincount(owners[passed], minlength=bindings.size)


def _filtering(rule: GroundedRule, term: Term) -> Iterator[Fix]:
    """A filter on the atom itself keeps LINQS to the listed atoms, but also drops those that are listed with 0."""
    [variable, *others] = term.summed
    if not others and not _is_filtered(rule, term):
        text = f"{{{variable}: {written_out(term.atom).replace(f'+{variable}', variable)}}}"
        edit = rule.statement.excerpt.edit(after(rule.statement.span), f" {text}")
        values = rule.block.bindings.catalog.facts.tables[term.atom.key].values
        # A fix that is safe on this data need not be on the next.
        yield Fix(f"Add the filter `{text}`{'' if values.all() else ', which also skips zeros'}", (edit,), safe=False)


def _is_filtered(rule: GroundedRule, term: Term) -> bool:
    return any(condition.variable.name in term.summed for condition in rule.form.filters)


def _instances(rule: GroundedRule) -> Iterator[Instances]:
    """One for each row of the rule, in order."""
    for batch in batches(np.ones(rule.row_count, np.intp)):
        yield from instantiate(rule.form, rule.block.bindings.take(batch))


def _terms_by_predicate(rule: GroundedRule, sign: int) -> dict[str, list[int]]:
    """The terms of open predicates whose coefficient may have that sign."""
    tables, terms = rule.block.bindings.catalog.facts.tables, defaultdict(list)
    for number, term in enumerate(rule.form.terms):
        if tables[term.atom.key].is_open and sign * (fixed_value(term.coefficient) or sign) > 0:
            terms[term.atom.key].append(number)
    return terms


def _clashes(instances: Instances, pairs: list[tuple[list[int], list[int]]]) -> Flags:
    width = len(instances.bindings.catalog.facts.values)

    def targets(term: int, sign: int) -> Ints:
        found = instances.occurrences[term]
        owners = np.arange(instances.size) if found.owners is None else found.owners
        return (owners * width + found.rows)[np.isnan(found.values) & (sign * instances.coefficients[term][owners] > 0)]

    flags = np.zeros(instances.size, np.bool_)
    for ups, downs in pairs:
        raised, lowered = [targets(term, 1) for term in ups], [targets(term, -1) for term in downs]
        flags[np.intersect1d(np.concatenate(raised), np.concatenate(lowered)) // width] = True
    return flags


def _costly(grounding: Grounding, rows: Ints) -> Ints:
    """The rows whose cost depends on the beliefs."""
    part = grounding.problem.select(rows)
    greatest = part.constants + np.bincount(part.entry_rows(), np.maximum(part.coefficients, 0), part.row_count)
    return rows[(np.diff(part.row_starts) > 0) & (part.equality | (greatest > 1e-9))]
