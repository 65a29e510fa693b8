"""`soinen explain`."""

from pathlib import Path

import click

import psl_lsp
from soinen_model.lexicon.sounds import canonical
from soinen_model.soundlaws.tables import read_laws


@click.command("explain")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("language")
@click.argument("law")
def command(folder: Path, language: str, law: str) -> None:
    """Say why a law is believed.

    FOLDER is a project, or the --output of `soinen laws`. LAW is written like 'p > h' or 'p > h / # _ V'.
    """
    rows = read_laws(folder)
    own = [row for row in rows if language.casefold() in (row["language"].casefold(), row["name"].casefold())]
    if not own:
        known = psl_lsp.listed(sorted({row["language"] for row in rows})) or "none"
        raise psl_lsp.UsageError(f"There are no laws for `{language}`. The languages with laws: {known}.")
    meant = [row for row in own if _key(law) in (_key(row["law"]), _key(row["law"].partition("/")[0]))]
    if not meant:
        changes = psl_lsp.listed([f"`{row['law']}`" for row in own if row["proto"] != row["reflex"]]) or "none"
        raise psl_lsp.UsageError(f"{own[0]['name']} has no law `{law}` with any belief. Its changes: {changes}.")
    # Laws for one sound are listed strongest first.
    row = meant[0]
    with psl_lsp.progress_bar() as progress:
        result = psl_lsp.infer(psl_lsp.phase_config(folder, Path(row["phase"]).name), progress=progress)
    psl_lsp.note_decisions(result.run)
    click.secho(psl_lsp.printable(f"{row['name']}: {row['law']}"), bold=True)
    if row["examples"]:
        click.echo(psl_lsp.printable(f"Places in cognate sets that show it: {row['support']}, as in {row['examples']}"))
    click.echo()
    psl_lsp.show_explanation(result, row["atom"])


def _key(law: str) -> str:
    return canonical("".join(law.replace("→", ">").replace("->", ">").split())).replace("∅", "-").replace("*", "")
