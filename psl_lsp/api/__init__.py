"""The core that the command line, the server and Python programs share. `psl_lsp` exports its public names."""
