"""`psl-lsp rule`."""

import click

from psl_lsp.lint.codes import stages_by_code
from psl_lsp.lint.pages import page_of, summary_of


@click.command("rule")
@click.argument("code", required=False)
def command(code: str | None) -> None:
    """Explain the code of a finding, or list all codes."""
    if code is None:
        width = max(map(len, stages_by_code()))
        lines = [f"{click.style(name.ljust(width), bold=True)}  {summary_of(name)}" for name in stages_by_code()]
    else:
        lines = _with_bold_headings(page_of(code))
    click.echo("\n".join(lines))


def _with_bold_headings(page: str) -> list[str]:
    lines, in_block = [], False
    for line in page.splitlines():
        in_block ^= line.startswith("```")
        lines.append(click.style(line, bold=True) if line.startswith("#") and not in_block else line)
    return lines
