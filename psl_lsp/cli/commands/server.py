"""`psl-lsp server`."""

import signal

import click


@click.command("server")
@click.option("--stdio", is_flag=True, expose_value=False, hidden=True, help="Some clients add this to every server.")
def command() -> None:
    """Speak the Language Server Protocol on standard input and output."""
    from psl_lsp.server.app import serve

    # A thread that waits for input would hold up an orderly exit.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    serve()
