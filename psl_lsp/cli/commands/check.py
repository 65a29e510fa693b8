"""`psl-lsp check`."""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from psl_lsp.api.linting.check import Checker
from psl_lsp.cli.frames import COLOURS, framed
from psl_lsp.cli.options import data_option, force_exclude_option, paths_argument
from psl_lsp.cli.reports import annotation, concise_line, diff_of, json_text, record_of
from psl_lsp.cli.terminal import print_patch, progress_bar
from psl_lsp.diagnostics import Diagnostic, UsageError, counted, listed
from psl_lsp.lint.codes import no_such_code, stages_by_code
from psl_lsp.lint.fixing import preferred_fixes
from psl_lsp.writing import rewrite

_FORMATS_FOR_PEOPLE = ("full", "concise")


def _codes(context: click.Context, parameter: click.Parameter, values: Sequence[str]) -> tuple[str, ...]:
    codes = tuple(code for value in values for code in value.replace(",", " ").split())
    for code in codes:
        if code not in stages_by_code():
            raise UsageError(no_such_code(code))
    return codes


@click.command("check")
@paths_argument
@click.option("--no-data", is_flag=True, help="Read no data files.")
@data_option
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--select", multiple=True, callback=_codes, metavar="CODES", help="Report only these codes.")
@click.option("--ignore", multiple=True, callback=_codes, metavar="CODES", help="Do not report these codes.")
@click.option(
    "--output-format",
    type=click.Choice([*_FORMATS_FOR_PEOPLE, "json", "github", "sarif"]),
    default="full",
    show_default=True,
    help="How to print the findings.",
)
@click.option("--fix", is_flag=True, help="Apply the safe fixes, and report what is left.")
@click.option("--unsafe-fixes", is_flag=True, help="With --fix or --diff: also those that may change inferred values.")
@click.option("--diff", is_flag=True, help="Print what --fix would change instead. Fail if that is anything.")
@force_exclude_option
def command(
    paths: tuple[Path, ...],
    no_data: bool,
    data: Path | None,
    strict: bool,
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    output_format: str,
    fix: bool,
    unsafe_fixes: bool,
    diff: bool,
    force_exclude: bool,
) -> None:
    """Find mistakes in rules, configs and data.

    Each PATH is a rule file, a config or a folder; the default is the current folder. The exit status is 1 if there is
    an error. `psl-lsp rule CODE` explains a finding.
    """
    if diff and output_format not in _FORMATS_FOR_PEOPLE:
        raise UsageError(f"`--diff` prints a diff, so it cannot print {output_format}.")
    with progress_bar() as progress:
        checker = Checker(data, not no_data, select or None, ignore, progress)
        files = checker.files_in(paths or [Path()], force_exclude=force_exclude)
        if fix or diff:
            from psl_lsp.api.linting.rewrites import fixed

            changes, diagnostics, fix_count, outdated = fixed(files, checker, unsafe=unsafe_fixes)
        else:
            changes, diagnostics, fix_count, outdated = [], checker.check(files), 0, False
    fixes = f"{counted(fix_count, 'fix', 'fixes')} to {counted(len(changes), 'file')}"
    if diff:
        print_patch(diff_of(changes))
        click.echo(f"Would apply {fixes}.", err=True)
        sys.exit(1 if changes else 0)
    rewrite(changes)
    if outdated:
        diagnostics = Checker(data, not no_data, select or None, ignore).check(files)
    click.echo(_report(diagnostics, output_format), nl=False)
    summary = [f"Applied {fixes}."] * bool(changes) + _summary(diagnostics, len(files))
    if output_format in _FORMATS_FOR_PEOPLE or changes or not files:
        click.echo("\n".join(summary), err=output_format not in _FORMATS_FOR_PEOPLE)
    failing = ("error", "warning") if strict else ("error",)
    sys.exit(1 if any(found.severity in failing for found in diagnostics) else 0)


def _report(diagnostics: list[Diagnostic], output_format: str) -> str:
    match output_format:
        case "full":
            return framed(diagnostics, getattr(sys.stdout, "encoding", "utf-8"))
        case "json":
            return json_text(list(map(record_of, diagnostics))) + "\n"
        case "sarif":
            from psl_lsp.cli.sarif import sarif_log

            return json_text(sarif_log(diagnostics)) + "\n"
    line_of = annotation if output_format == "github" else concise_line
    return "".join(f"{line_of(found)}\n" for found in diagnostics)


def _summary(diagnostics: list[Diagnostic], file_count: int) -> list[str]:
    if not file_count:
        return ["There is no rule file or config to check."]
    counts = Counter[str](found.severity for found in diagnostics)
    amounts = [
        click.style(counted(counts[kind], kind), fg=COLOURS[kind], bold=True) for kind in COLOURS if counts[kind]
    ]
    lines = [f"Checked {counted(file_count, 'file')}: {listed(amounts) or click.style('no findings', fg='green')}."]
    safe, any_kind = (len(preferred_fixes(diagnostics, unsafe=unsafe)) for unsafe in (False, True))
    offers = [f"`--fix` mends {safe:,}"] * bool(safe)
    offers += [f"`--fix --unsafe-fixes` {'' if safe else 'mends '}{any_kind:,}"] * (any_kind > safe)
    return lines + [", and ".join(offers) + "."] * bool(offers)
