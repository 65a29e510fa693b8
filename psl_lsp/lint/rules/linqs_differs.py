"""LINQS PSL 2.4 would read this otherwise than it is written, or crash on it.

## Why it matters
psl-lsp computes what the text means. Where LINQS has a fault, the two engines disagree, and LINQS mostly does not say
so. The message tells what it would do. Ignore this check if the model never runs on LINQS.

In rules, LINQS:

- lets a coefficient swallow the `+` and `-` around it, and a divisor the factors after it;
- lets a weighted rule without an exponent run on into the constraint on the next line;
- drops an inequality on one atom, such as `2 T(X) <= 1`, as if the coefficient were 1;
- splits a rule at a `|` in a filter, and keeps only the last of several filters on one variable;
- never finds an integer id equal to a constant, and crashes on `!=` or `%` between the two in an arithmetic rule;
- compares nothing but ids, and joins no columns of different types;
- crashes on variables named like SQL keywords, on a literal twice in a row, on an arithmetic rule that has one atom
  several times and no other, on an apostrophe in a compared constant, and on a divisor of 0.0001 or less;
- misreads a backslash before `n`, `r` or `t` in a constant, and numbers that do not fit into 32 bits;
- refuses a byte-order mark and spaces outside ASCII;
- gives all rules the weight 1 if all have the weight 0.

## Example
```psl
1.0: 1 - 2 * Rain(Day) <= Sun(Day)
```

## Use instead
```psl
1.0: 1 - (2 * Rain(Day)) <= Sun(Day)
```
"""

from collections.abc import Iterator

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.lint.check import Check
from psl_lsp.lint.equivalence import has_equivalent
from psl_lsp.lint.linqs import arithmetic, boundaries, comparisons, filters, spelling, sums
from psl_lsp.lint.text_stage import SoundRules
from psl_lsp.model.model import Model
from psl_lsp.source import Span
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.tree import ArithmeticRule

CHECK = Check("linqs-differs", "warning")

CHECK.on_rule(arithmetic.swallowed_terms)
CHECK.on_rule(arithmetic.swallowed_factors)
CHECK.on_rule(arithmetic.unfit_numbers)
CHECK.on_rule(boundaries.stolen_terms)
CHECK.on_rule(comparisons.apostrophes)
CHECK.on_rule(filters.repeated_filters)
CHECK.on_rule(filters.unions)
CHECK.on_rule(spelling.keywords)
CHECK.on_rule(spelling.backslashes)
CHECK.on_rule(spelling.repeated_literals)


@CHECK.on_statement
def _types(statement: Statement, model: Model) -> Iterator[Diagnostic]:
    if model.config and model.config.is_typed:
        for finding in comparisons.type_clashes(statement.rule, statement.excerpt.text, model):
            yield CHECK.placed(finding, statement.excerpt)


@CHECK.on_statement
def _lone_atom(statement: Statement, model: Model) -> Iterator[Diagnostic]:
    if finding := arithmetic.lone_atom(statement.rule, statement.excerpt.text):
        # The cost of a relaxed constraint depends on its scale, and on the largest weight.
        if model.options.relax or has_equivalent(statement.rule, model):
            finding = finding._replace(rewrites=tuple(rewrite._replace(safe=False) for rewrite in finding.rewrites))
        yield CHECK.placed(finding, statement.excerpt)


@CHECK.on_model
def _sums_without_data(sound: SoundRules) -> Iterator[Diagnostic]:
    model = sound.model
    missing = {
        found.location for found in model.diagnostics if (found.code, found.severity) == ("missing-file", "warning")
    }
    lacking = {
        (key, predicate.arity)
        for key, predicate in model.predicates.items()
        if missing and any(source.location in missing for source in predicate.sources)
    }
    for statement in sound.distinct if lacking or not model.config else ():
        rule, excerpt = statement.rule, statement.excerpt
        if isinstance(rule, ArithmeticRule) and rule.summed and (not model.config or lacking & rule.signatures):
            yield from (CHECK.placed(found, excerpt) for found in sums.likely_differences(rule, excerpt.text, model))


@CHECK.on_model
def _characters(sound: SoundRules) -> Iterator[Diagnostic]:
    for document in sound.model.documents:
        source = document.source
        if source.byte_order_mark and (not sound.model.config or source.path != sound.model.config.source.path):
            message = "LINQS refuses a rule file that starts with a byte-order mark. Save the file as plain UTF-8."
            yield CHECK.at(source.locate(Span(0, len(source.line(0)))), message)
        if spelling.ODD_SPACE.search(source.text):
            for excerpt in document.excerpts:
                yield from (CHECK.placed(finding, excerpt) for finding in spelling.odd_spaces(excerpt.text))


@CHECK.on_model
def _weights_all_zero(sound: SoundRules) -> Iterator[Diagnostic]:
    model = sound.model
    if any(statement.rule.weight and statement.rule.weight.value for statement in model.statements):
        return
    normalize = model.config.option("inference.normalize", model.split) if model.config else None
    weighted = [(statement.excerpt, weight) for statement in sound.statements if (weight := statement.rule.weight)]
    if weighted and sound.is_whole and not (normalize and normalize.value.lower() == "false"):
        excerpt, weight = weighted[0]
        message = "As all weights are 0, LINQS would make each of them 1. Here only the hard constraints count."
        yield CHECK.at(excerpt.locate(weight.span), message)
