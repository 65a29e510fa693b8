"""`soinen derive`."""

import sys
from pathlib import Path

import click

import psl_lsp


@click.command("derive")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(folder: Path, file: Path) -> None:
    """Apply sound laws to proto-forms.

    FOLDER has a laws.tsv, as `soinen laws` writes it. FILE has one proto-form on each line, with spaces between
    its sounds.
    """
    from soinen_model.lexicon.words import GAP
    from soinen_model.soundlaws.derivation import derive, read_grammars, read_proto_forms
    from soinen_model.soundlaws.tables import laws_in

    laws = laws_in(folder)
    grammars, forms = read_grammars(laws), list(read_proto_forms(file))
    if not grammars:
        raise psl_lsp.UsageError(f"`{laws}` has no laws to apply.")
    rows = [
        (text, language, " ".join(derive(grammar, word)) or GAP)
        for text, word in forms
        for language, grammar in grammars.items()
    ]
    table = "\n".join("\t".join(map(psl_lsp.printable, row)) for row in [("proto", "language", "reflex"), *rows])
    # A table that goes to a file is UTF-8 like the others: the system's encoding may lack the IPA.
    click.echo(table if sys.stdout.isatty() else table.encode())
