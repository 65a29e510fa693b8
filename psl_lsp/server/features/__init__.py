"""LSP's requests, translated to and from the functions of `ide`. Results are plain JSON, which is quicker to send."""

from psl_lsp.server.features import actions, colours, names, reading, structure
from psl_lsp.server.state import Server


def register(server: Server) -> None:
    for group in (actions, colours, names, reading, structure):
        group.register(server)
