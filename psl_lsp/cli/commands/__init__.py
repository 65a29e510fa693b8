"""One module for each subcommand of `psl-lsp`, which defines `command`."""
