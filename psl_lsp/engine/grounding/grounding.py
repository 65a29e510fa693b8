"""A model and its facts to one problem, in which every row can be traced back to its rule."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from psl_lsp.arrays import Growing, Ints, starts_of
from psl_lsp.engine.grounding.blocks import Block, ground_block
from psl_lsp.engine.grounding.catalog import Catalog
from psl_lsp.engine.grounding.ground_rules import GroundRule, ground_rule
from psl_lsp.engine.grounding.instances import Rows
from psl_lsp.engine.grounding.sizes import Size, estimate
from psl_lsp.engine.problem import Problem
from psl_lsp.model.facts import Facts
from psl_lsp.model.forms import LinearForm, form_of
from psl_lsp.model.model import EngineOptions
from psl_lsp.progress import Progress, silent
from psl_lsp.syntax.document import Statement


@dataclass(frozen=True, eq=False)
class SizedRules:
    """Rules that are ready to ground. Those that an earlier grounding has already grounded are in `reused`."""

    catalog: Catalog
    sizes: dict[Statement, Size]
    reused: dict[Statement, tuple[Block, Rows]]


@dataclass(frozen=True, eq=False)
class GroundedRule:
    """`rows` are those of the problem that this rule made."""

    statement: Statement
    rows: slice
    size: Size
    block: Block

    @property
    def form(self) -> LinearForm:
        return form_of(self.statement.rule)

    @property
    def row_count(self) -> int:
        return self.block.bindings.size


@dataclass(frozen=True, eq=False)
class Grounding:
    """The atoms of the problem are the targets of the facts, and its rows are in the order of the rules."""

    catalog: Catalog
    rules: list[GroundedRule]
    problem: Problem

    @property
    def facts(self) -> Facts:
        return self.catalog.facts

    @cached_property
    def by_statement(self) -> dict[Statement, GroundedRule]:
        return {rule.statement: rule for rule in self.rules}

    @cached_property
    def untouched(self) -> Ints:
        """The targets that no ground rule holds. They are undecided, and their belief is 0."""
        touched = np.zeros(self.problem.atom_count, np.bool_)
        touched[self.problem.atoms] = True
        return np.flatnonzero(~touched)

    def rule_of(self, row: int) -> GroundedRule:
        return self.rules[bisect_right(self.rules, row, key=lambda rule: rule.rows.start) - 1]

    def ground_rule(self, row: int) -> GroundRule:
        rule = self.rule_of(row)
        return ground_rule(rule.statement, rule.block.bindings, row - rule.rows.start)


def size_rules(statements: Sequence[Statement], facts: Facts, previous: Grounding | None = None) -> SizedRules:
    """Plans the joins. The rules must have passed the blocking checks. `previous` only saves work."""
    if previous is None or previous.facts is not facts:
        catalog, earlier = Catalog(facts), {}
    else:
        catalog = previous.catalog
        earlier = {rule.form.content: (rule, _rows_of(previous.problem, rule.rows)) for rule in previous.rules}
    sized = SizedRules(catalog, {}, {})
    for statement in statements:
        form = form_of(statement.rule)
        if form.content in earlier:
            rule, rows = earlier[form.content]
            sized.sizes[statement], sized.reused[statement] = rule.size, (rule.block, rows)
        else:
            sized.sizes[statement] = estimate(form, catalog)
    return sized


def ground(sized: SizedRules, options: EngineOptions, progress: Progress = silent) -> Grounding:
    """Leaves out the groundings that lack a target or divide by zero; each rule's block lists them."""
    total = sum(size.plan.size for statement, size in sized.sizes.items() if statement not in sized.reused)
    done = 0

    def advance(bindings: int) -> None:
        nonlocal done
        done += bindings
        progress("Grounding", min(done / max(total, 1), 1.0))

    columns = [Growing(dtype) for dtype in (np.int32, np.int32, np.float64, np.float64)]

    def add_rows(rows: Rows) -> None:
        for column, batch in zip(columns, rows, strict=True):
            column.extend(batch)

    rules: list[GroundedRule] = []
    for statement, size in sized.sizes.items():
        if statement in sized.reused:
            block, rows = sized.reused[statement]
            add_rows(rows)
        else:
            block = ground_block(size.plan, add_rows, advance)
        start = rules[-1].rows.stop if rules else 0
        rules.append(GroundedRule(statement, slice(start, start + block.bindings.size), size, block))
    rows = Rows(*(column.whole() for column in columns))
    return Grounding(sized.catalog, rules, _problem(len(sized.catalog.facts.target_atoms), rules, rows, options))


def _problem(target_count: int, rules: list[GroundedRule], rows: Rows, options: EngineOptions) -> Problem:
    forms = [rule.form for rule in rules]
    top_weight = max((form.weight for form in forms if not form.hard), default=0) or 1
    hard_weight = options.relax_multiplier * top_weight if options.relax else math.inf
    weights = [hard_weight if form.hard else form.weight for form in forms]
    squared = [options.relax and options.relax_squared if form.hard else form.rule.squared for form in forms]
    counts = np.array([rule.row_count for rule in rules], np.intp)
    return Problem(
        target_count,
        starts_of(rows.lengths),
        rows.targets,
        rows.coefficients,
        rows.constants,
        np.array(weights, np.float64).repeat(counts),
        np.array(squared, np.bool_).repeat(counts),
        np.array([form.equality for form in forms], np.bool_).repeat(counts),
    )


def _rows_of(problem: Problem, rows: slice) -> Rows:
    starts = problem.row_starts[rows.start : rows.stop + 1]
    entries = slice(starts[0], starts[-1])
    return Rows(np.diff(starts), problem.atoms[entries], problem.coefficients[entries], problem.constants[rows])
